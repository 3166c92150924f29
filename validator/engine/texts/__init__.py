"""All about translations: settings, files, the stage that checks them, and looking up, comparing and renaming."""
