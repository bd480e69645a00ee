/* The whole of libsinew. Files are read and written by libsinew_io: see io.h. */
#ifndef SINEW_H
#define SINEW_H

#include "base.h"
#include "bone_set.h"
#include "character.h"
#include "clip.h"
#include "evaluate.h"
#include "event.h"
#include "field.h"
#include "geometry.h"
#include "graph.h"
#include "inspect.h"
#include "item.h"
#include "jobs.h"
#include "mask.h"
#include "maths.h"
#include "mesh.h"
#include "model.h"
#include "montage.h"
#include "node.h"
#include "operation.h"
#include "pack.h"
#include "plan.h"
#include "playhead.h"
#include "pose.h"
#include "root_motion.h"
#include "skeleton.h"
#include "skinning.h"
#include "space.h"
#include "world.h"

#endif
