"""`label`: a page on which recordings are watched and labelled."""
