"""Sharpen a multispectral image with a panchromatic or radar band."""
