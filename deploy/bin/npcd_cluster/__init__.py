"""What npcd-move and npcd-provision are made of."""
