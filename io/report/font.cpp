// Embeds the TrueType file that CMake found, between two symbols that canvas.cpp reads.
asm(".pushsection .rodata\n"
    ".global burnscape_font, burnscape_font_end\n"
    "burnscape_font: .incbin \"" BURNSCAPE_FONT
    "\"\n"
    "burnscape_font_end: .popsection");
