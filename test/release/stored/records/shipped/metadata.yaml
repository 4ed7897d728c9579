rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  duration:
    nanoseconds: 9944049691
  files:
  - duration:
      nanoseconds: 9944049691
    message_count: 323
    path: mission.mcap
    starting_time:
      nanoseconds_since_epoch: 1798287363394067889
  message_count: 323
  relative_file_paths:
  - mission.mcap
  starting_time:
    nanoseconds_since_epoch: 1798287363394067889
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 7
    topic_metadata:
      name: /robot/wary/event
      offered_qos_profiles: ''
      serialization_format: cdr
      type: wary_ros/msg/Event
  - message_count: 102
    topic_metadata:
      name: /robot/wary/base_state
      offered_qos_profiles: ''
      serialization_format: cdr
      type: wary_ros/msg/BaseState
  - message_count: 11
    topic_metadata:
      name: /robot/wary/status
      offered_qos_profiles: ''
      serialization_format: cdr
      type: wary_ros/msg/Status
  - message_count: 90
    topic_metadata:
      name: /diagnostics
      offered_qos_profiles: ''
      serialization_format: cdr
      type: diagnostic_msgs/msg/DiagnosticArray
  - message_count: 8
    topic_metadata:
      name: /robot/wary/scene
      offered_qos_profiles: ''
      serialization_format: cdr
      type: wary_ros/msg/Scene
  - message_count: 2
    topic_metadata:
      name: /robot/wary/decision_image/compressed
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
  - message_count: 2
    topic_metadata:
      name: /robot/wary/question
      offered_qos_profiles: ''
      serialization_format: cdr
      type: wary_ros/msg/Question
  - message_count: 2
    topic_metadata:
      name: /robot/wary/film/compressed
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
  - message_count: 1
    topic_metadata:
      name: /robot/wary/verdict
      offered_qos_profiles: ''
      serialization_format: cdr
      type: wary_ros/msg/Verdict
  - message_count: 98
    topic_metadata:
      name: /robot/wary/velocity
      offered_qos_profiles: ''
      serialization_format: cdr
      type: geometry_msgs/msg/Twist
  version: 5
