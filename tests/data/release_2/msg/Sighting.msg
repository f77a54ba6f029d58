# One tag, inside a FloorView.

uint16 tag
float64 x    # metres east of the centre of tile (0, 0)
float64 y    # metres north
float64 yaw  # radians from east
