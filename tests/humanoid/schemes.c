#include "rigs.h"

const scheme schemes[SCHEMES] = {
    [VRM] = {"VRM",
             "Root,,~ground;J_Bip_C_Hips,,hips;J_Bip_C_Spine,,spine;J_Bip_C_Chest,,chest;"
             "J_Bip_C_UpperChest,,upperChest;J_Bip_C_Neck,,neck;J_Bip_C_Head,,head;"
             "J_Adj_%_FaceEye,,Eye;J_Sec_%_Bust1,J_Bip_C_UpperChest,~Shoulder;"
             "J_Bip_%_Shoulder,J_Bip_C_UpperChest,Shoulder;J_Bip_%_UpperArm,,UpperArm;"
             "J_Bip_%_LowerArm,,LowerArm;J_Bip_%_Hand,,Hand;"
             "J_Bip_%_#1,,F1;J_Bip_%_#2,,F2;J_Bip_%_#3,,F3;"
             "J_Bip_%_UpperLeg,J_Bip_C_Hips,UpperLeg;J_Bip_%_LowerLeg,,LowerLeg;J_Bip_%_Foot,,Foot;"
             "J_Bip_%_ToeBase,,Toes;",
             {"L", "R"},
             {"Thumb", "Index", "Middle", "Ring", "Little"}},
    [MIXAMO] = {"Mixamo",
                "Armature,,~ground;mixamorig:Hips,,hips;mixamorig:Spine,,spine;"
                "mixamorig:Spine1,,chest;mixamorig:Spine2,,upperChest;mixamorig:Neck,,neck;"
                "mixamorig:Head,,head;mixamorig:HeadTop_End,,~crown;"
                "mixamorig:%Shoulder,mixamorig:Spine2,Shoulder;mixamorig:%Arm,,UpperArm;"
                "mixamorig:%ForeArm,,LowerArm;mixamorig:%Hand,,Hand;mixamorig:%Hand#1,,F1;"
                "mixamorig:%Hand#2,,F2;mixamorig:%Hand#3,,F3;mixamorig:%Hand#4,,~F4;"
                "mixamorig:%UpLeg,mixamorig:Hips,UpperLeg;mixamorig:%Leg,,LowerLeg;"
                "mixamorig:%Foot,,Foot;mixamorig:%ToeBase,,Toes;mixamorig:%Toe_End,,~tiptoe;",
                {"Left", "Right"},
                {"Thumb", "Index", "Middle", "Ring", "Pinky"}},
    [UNREAL] = {"Unreal",
                "root,,~ground;ik_foot_root,,~ground;ik_foot_%,,~Foot;ik_hand_root,root,~ground;"
                "ik_hand_gun,,~chest;ik_hand_%,,~Hand;pelvis,root,hips;spine_01,,spine;"
                "spine_02,,chest;spine_03,,upperChest;neck_01,,neck;neck_02,,~head;head,,head;"
                "clavicle_%,spine_03,Shoulder;upperarm_%,,UpperArm;upperarm_twist_01_%,,~LowerArm;"
                "lowerarm_%,upperarm_%,LowerArm;lowerarm_twist_01_%,,~Hand;hand_%,lowerarm_%,Hand;"
                "#_metacarpal_%,,~F0;#_01_%,,F1;#_02_%,,F2;#_03_%,,F3;thigh_%,pelvis,UpperLeg;"
                "thigh_twist_01_%,,~LowerLeg;calf_%,thigh_%,LowerLeg;calf_twist_01_%,,~Foot;"
                "foot_%,calf_%,Foot;ball_%,,Toes;",
                {"l", "r"},
                {"thumb", "index", "middle", "ring", "pinky"}},
    [RIGIFY_DEF] =
        {"Rigify's deforming bones",
         "rig,,~ground;DEF-spine,,hips;DEF-pelvis.%,,~hips;DEF-spine.001,DEF-spine,spine;"
         "DEF-spine.002,,chest;DEF-spine.003,,upperChest;DEF-spine.004,,neck;"
         "DEF-spine.005,,~throat;DEF-spine.006,,head;DEF-breast.%,DEF-spine.003,~Shoulder;"
         "DEF-shoulder.%,DEF-spine.003,Shoulder;DEF-upper_arm.%,,UpperArm;"
         "DEF-upper_arm.%.001,,~biceps;DEF-forearm.%,,LowerArm;DEF-forearm.%.001,,~cuff;"
         "DEF-hand.%,,Hand;DEF-#.01.%,,F1;DEF-#.02.%,,F2;DEF-#.03.%,,F3;"
         "DEF-thigh.%,DEF-spine,UpperLeg;DEF-thigh.%.001,,~lap;DEF-shin.%,,LowerLeg;"
         "DEF-shin.%.001,,~calf;DEF-foot.%,,Foot;DEF-toe.%,,Toes;",
         {"L", "R"},
         {"thumb", "f_index", "f_middle", "f_ring", "f_pinky"}},
    /* With its controls, where the deforming limbs hang from the original bones. */
    [RIGIFY_FULL] =
        {"all of Rigify",
         "root,,~ground;foot_ik.%,,~Foot;hand_ik.%,root,~Hand;torso,root,~spine;"
         "hips,,~hips;chest,torso,~chest;MCH-spine,torso,~spine;tweak_spine,,~hips;"
         "ORG-spine,,~hips;ORG-spine.001,,~spine;ORG-spine.002,,~chest;"
         "ORG-spine.003,,~upperChest;MCH-ROT-neck,,~neck;neck,,~neck;MCH-ROT-head,,~head;"
         "head,,~head;ORG-shoulder.%,ORG-spine.003,~Shoulder;"
         "upper_arm_fk.%,,~UpperArm;forearm_fk.%,,~LowerArm;hand_fk.%,,~Hand;"
         "ORG-upper_arm.%,ORG-shoulder.%,~UpperArm;ORG-forearm.%,,~LowerArm;"
         "ORG-hand.%,,~Hand;DEF-shoulder.%,ORG-shoulder.%,Shoulder;"
         "DEF-upper_arm.%,ORG-shoulder.%,UpperArm;DEF-upper_arm.%.001,,~biceps;"
         "DEF-forearm.%,,LowerArm;DEF-forearm.%.001,,~cuff;DEF-hand.%,,Hand;"
         "DEF-#.01.%,,F1;DEF-#.02.%,,F2;DEF-#.03.%,,F3;"
         "ORG-thigh.%,ORG-spine,~UpperLeg;ORG-shin.%,,~LowerLeg;ORG-foot.%,,~Foot;"
         "ORG-toe.%,,~Toes;DEF-thigh.%,ORG-spine,UpperLeg;DEF-thigh.%.001,,~lap;"
         "DEF-shin.%,,LowerLeg;DEF-shin.%.001,,~calf;DEF-foot.%,,Foot;DEF-toe.%,,Toes;"
         "DEF-spine,root,hips;DEF-spine.001,,spine;DEF-spine.002,,chest;"
         "DEF-spine.003,,upperChest;DEF-spine.004,,neck;DEF-spine.005,,~throat;"
         "DEF-spine.006,,head;",
         {"L", "R"},
         {"thumb", "f_index", "f_middle", "f_ring", "f_pinky"}},
    [CMU] =
        {"CMU",
         "Hips,,hips;%HipJoint,,~hips;%UpLeg,,UpperLeg;%Leg,,LowerLeg;%Foot,,Foot;%ToeBase,,Toes;"
         "LowerBack,Hips,spine;Spine,,chest;Spine1,,upperChest;Neck,,neck;Neck1,,~throat;"
         "Head,,head;%Shoulder,Spine1,Shoulder;%Arm,,UpperArm;%ForeArm,,LowerArm;%Hand,,Hand;"
         "%FingerBase,,~Hand;%HandIndex1,,~IndexProximal;%Thumb,%Hand,~Hand;",
         {"Left", "Right"},
         {0}},
    /* Its thighs hang from the spine, and its clavicles from the neck. */
    [BIPED] =
        {"3ds Max Biped",
         "Bip01,,~hips;Bip01 Footsteps,,~ground;Bip01 Pelvis,Bip01,hips;Bip01 Spine,,spine;"
         "Bip01 % Thigh,,UpperLeg;Bip01 % Calf,,LowerLeg;Bip01 % Foot,,Foot;Bip01 % Toe0,,Toes;"
         "Bip01 % Toe0Nub,,~tiptoe;Bip01 Spine1,Bip01 Spine,chest;Bip01 Spine2,,upperChest;"
         "Bip01 Neck,,neck;Bip01 Head,,head;Bip01 HeadNub,,~crown;"
         "Bip01 % Clavicle,Bip01 Neck,Shoulder;Bip01 % UpperArm,,UpperArm;"
         "Bip01 % Forearm,,LowerArm;Bip01 % Hand,,Hand;Bip01 % Finger#,,F1;"
         "Bip01 % Finger#1,,F2;Bip01 % Finger#2,,F3;Bip01 % Finger#Nub,,~F4;",
         {"L", "R"},
         {"0", "1", "2", "3", "4"}},
    [UNNAMED] = {"unnamed",
                 "b1,,~ground;b2,,hips;b3,,spine;b4,,chest;b5,,upperChest;b6,,neck;b7,,head;"
                 "b%1,b5,Shoulder;b%2,,UpperArm;b%3,,LowerArm;b%4,,Hand;b%#1,,F1;b%#2,,F2;b%#3,,F3;"
                 "b%5,b2,UpperLeg;b%6,,LowerLeg;b%7,,Foot;b%8,,Toes;",
                 {"9", "8"},
                 {"3", "1", "4", "0", "2"}},
    [LEAST] = {"the required bones alone",
               "Hips,,hips;Spine,,spine;Head,,head;UpperArm.%,Spine,UpperArm;LowerArm.%,,LowerArm;"
               "Hand.%,,Hand;UpperLeg.%,Hips,UpperLeg;LowerLeg.%,,LowerLeg;Foot.%,,Foot;",
               {"L", "R"},
               {0}},
    [LOOSE_FEET] = {
        "feet under the root",
        "Root,,~ground;Foot.%,,Foot;PoleTarget.%,Root,~LowerLeg;Body,Root,hips;"
        "Abdomen,,spine;Torso,,chest;Neck,,neck;Head,,head;UpperArm.%,Torso,UpperArm;"
        "LowerArm.%,,LowerArm;Fist.%,,Hand;UpperLeg.%,Body,UpperLeg;LowerLeg.%,,LowerLeg;",
        {"L", "R"},
        {0}}};
