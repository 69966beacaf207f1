/* The model is in edit/. This name goes when nothing includes it. */
#include "viewer/edit/model.h"
