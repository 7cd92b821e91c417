"""Opinion records, and how they are kept on a Doc."""
