"""What womper's launch files start. The files themselves only declare their arguments."""
