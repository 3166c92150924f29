"""Facts from a Unity project's own files, so that CI checks what boot will."""
