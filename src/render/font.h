/* The TrueType file of DejaVu Sans, which the build puts into the program. */
#ifndef RENDER_FONT_H
#define RENDER_FONT_H

extern const unsigned char font_file[];
extern const int font_file_size;

#endif
