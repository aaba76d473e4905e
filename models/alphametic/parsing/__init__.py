"""From typed text to `syntax`, by way of `symbols`, `lines`, `layout` and `parser` in turn."""
