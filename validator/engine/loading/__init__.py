"""From folders to the finished data: reading each layer, then applying overrides, mods and parents."""
