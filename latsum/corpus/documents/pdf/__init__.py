"""PDFium gives characters and their places. These modules make lines and paragraphs of them."""
