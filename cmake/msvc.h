/* Before Visual Studio 2022, /fp:precise fused a multiply and an add wherever the processor could,
 * and no flag turned that off. */
#pragma fp_contract(off)
