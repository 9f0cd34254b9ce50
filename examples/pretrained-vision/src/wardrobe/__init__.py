"""A classifier of clothes on a pretrained backbone."""
