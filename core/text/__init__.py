"""From pastes and files to clean lines and words."""
