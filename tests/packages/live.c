/* A user's program that links the libraries that the README's example does not. */
#include <sinew/gpu.h>
#include <sinew/view.h>
#include <sinew/vmc.h>

#include <stdio.h>

int main(void) {
    sinew_error error;
    sinew_vmc_decoder *decoder;
    sinew_view *view;
    if (sinew_vmc_decoder_create(&(sinew_vmc_decoder_desc){0}, &decoder, &error) ||
        sinew_view_create(NULL, &view, &error))
        return puts(error.message), 1;
    puts(sinew_view_url(view));
    sinew_gpu_destroy(NULL); /* It brings in the loader, and needs no device. */
    sinew_view_destroy(view);
    sinew_vmc_decoder_destroy(decoder);
}
