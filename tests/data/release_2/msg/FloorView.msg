# What the camera sees on the floor. It shows the hidden world, so no agent may listen to it.

std_msgs/Header header
uint8 width       # tiles from west to east
uint8 height      # tiles from south to north
float64 tile_size # metres
Sighting[] tags   # the robots and the cards
string problem    # why the picture cannot be read; empty if it can
