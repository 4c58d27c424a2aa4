"""Tables and figures as LaTeX that needs only booktabs and graphicx, in one column or two."""
