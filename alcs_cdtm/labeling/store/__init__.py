"""What a labelling session keeps on disk: the label file, its journal and their locks."""
