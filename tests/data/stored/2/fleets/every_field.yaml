# Each field, both given and left out.
settings: {max_linear_speed: 0.15, max_angular_speed: 1.0}
robots:
  - {name: ada, colour: red, namespace: lab/one, tag: 10, home: [2, 3]}
  - {name: bo, color: Green, namespace: /released_bo, tag: 17, home: [0, -1]}
  - {name: cy, colour: green, settings: {max_linear_speed: 0.25, stamped_cmd_vel: true}}
  - {name: di, colour: blue}
