"""Getting imagery ready: calibration, masks, and one grid."""
