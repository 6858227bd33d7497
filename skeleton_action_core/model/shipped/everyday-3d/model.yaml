format_version: 2
labels:
- idle
- bend
- clap
- drink
- kick
- phone_call
- punch
- sit_down
- stand_up
- throw
- walk
- wave
joints:
  mid_shoulder: null
  head: mid_shoulder
  left_shoulder: mid_shoulder
  left_elbow: left_shoulder
  left_wrist: left_elbow
  right_shoulder: mid_shoulder
  right_elbow: right_shoulder
  right_wrist: right_elbow
  mid_hip: mid_shoulder
  left_hip: mid_hip
  left_knee: left_hip
  left_ankle: left_knee
  right_hip: mid_hip
  right_knee: right_hip
  right_ankle: right_knee
dimensions: 3
window_s: 2.2
network:
  name: semn
  preset: compact
  image: tssi
  edge_motion: true
  motion:
  - vector
  scores: false
  bodies: 1
  steps: 32
  width: 32
  mask: sigmoid
  subsequences: 5
  overlap: 0.5
  ssan_attention: spatial
decision:
  threshold: 0.8
  release: 0.3
  linger_s: 0.5
  pause_s:
    walk: 2.0
    phone_call: 2.0
    wave: 1.0
  smoothing_s: 0.2
  temperature: 0.8
whole_clips: false
generated_idle: false
upright: true
leg_labels:
- kick
- sit_down
- stand_up
- walk
training:
  data: KARD and PRECOG, with synthetic movement
  streams: 3000
  held_out_subjects:
    kard:
    - '9'
    - '10'
    precog:
    - '11'
    - '12'
  from: null
  config:
    network:
      name: semn
      preset: compact
      image: tssi
      edge_motion: true
      motion:
      - vector
      scores: false
      bodies: 1
      steps: 32
      width: 32
      mask: sigmoid
      subsequences: 5
      overlap: 0.5
      ssan_attention: spatial
    augmentation:
      idle: 0.5
      mirror: 0.35
      speed: 1.3
      crop: 0.2
      tilt_degrees: 10
      proportions: 0.06
      posture: 0.06
      jitter_m: 0.005
      hidden: 0.15
      glitches: 0.1
      low_rate: 0
      moving_camera: 0.15
    joints: body
    partner: null
    window_s: 2.2
    onset: 0
    overrun_s: 0
    epochs: 7
    batch_size: 64
    optimizer: muon
    learning_rate: 0.01
    weight_decay: 0.05
    label_smoothing: 0.05
    ranking_weight: 0.5
    consistency_weight: 0.5
    self_paced: false
    imagenet: false
    seed: 0
  validation:
    event_f1: 0.8106
    event_precision: 0.8803
    event_recall: 0.7511
    false_alarms_per_minute: 0.9999
    median_delay_s: 0.3533
    segments: 470.0
    false_alarms: 48.0
    recordings: 130.0
    minutes: 48.0063
    label_switches_per_minute: 21.5597
    frame_macro_f1: 0.5429
    calibration_error: 0.0779
    frame_calibration_error: 0.0252
    mistakes:
    - walk missed (31)
    - clap missed (31)
    - idle as walk (28)
    - kick missed (11)
    - drink missed (10)
trained_on: 7f25aea8a077 86c48c93c299 2bd4bca59bed ca8b89125e58 0a65b975c8ed 8a0702cd69d4
  b61f387f1f03 b0fde057f289 f4e0a0b4b9d3 b5f9e10807b6 493b7a9721c9 90745331949f 5f2ff6b7c1a9
  0bc8f5b09835 af3ba9d9312c 40e7df996dde 2a2b89d8fa03 cd7a9593c5df 72771dd1b60b c931d2087869
  190b6ae65a1a 10721f2131ae 6a5841d7b330 ad6870e4b626 0f0d3fd63bea dbf1a845d465 98019dc037c1
  efba3cc0fb99 932fbd967fef cd6a64e5010c 67109bb2b378 c8d2405e44a0 151fa571b838 4bfdd1cdc7d9
  e085a224e221 78b644671a7c 8e72240e66fc 28c2b1ee3841 7c95399a3c31 10634824f82c 31bf829c86b6
  aa987914f999 2039c0e0c019 de378bd873d3 0c55b7625373 513a27ca1437 bfaeb7772d4c 3c8f9cc3f63a
  03ee358e3758 34ba3b2238f9 e1673ad317bd 890c9b04cbb3 1c8ddf45a602 34c71e6ae87f eaaf0194b1e9
  bcebbe87dff8 ac894742db7c e58111734043 da35cb15afc7 0d73e9ae49fd cb05e9c0f9a7 78607b03a854
  e13b00cf5e10 411b964fc776 d79d840ffc1a b3213e3e0a65 a5d013c8ebe2 c1103693a20f 6416f114fae1
  34cecc8c8171 8c0c62bfdd82 47d3a25cbade 7f40cf858e50 cf4caacbc0f0 b9e031c83179 3b4721cdaf2f
  8ae7d334670c 25d44a3f1d0d e1248ba50710 07e616821603 54218a7fc4ff 88025adda724 2841614f9b43
  39afac9ea1b3 67c494228610 7e2b1eef7167 80977aab6f85 7227d6c66554 4072335fa7d9 baaa894439f1
  4e71f8dc7671 b3875d39708d 1f4913b111a7 84a8885956c0 0147e8d68307 e36a5ea5690e e03723644dfb
  cb75b2f2ec1b 399f7c14cc20 10477c2c8369 a0cd850445f9 ae3b79b37752 a5aa8b75fb27 24e262505a5a
  d6fae772bf17 35d0a45460bc c72eacbea5a5 021d14d61b07 959a15ee40fa 1943670c0cb5 9efc76c36a13
  0c36bace2e57 86975acf93b5 c444e7bf3cf8 e82f22a9f4af 5a14ee4c5412 0e11c05ab088 31d57f014500
  dbad24074c21 9c611d5fb1fe f3200c14220d 6117a5f772d1 c83dc3927625 f6870933f960 145aed14dfaf
  0ee919f7c3ee 0933af0e375b 5aa554eee8f2 0b8bad2c014b 113ca67e518d 91440787dafd ae0809645e1e
  134b47eb5933 861da1ca87aa 6af8a1970cb1 d9fecfd785e3 2aa85bed2ce5 ba0a011c00be 352c8b18eb15
  a4910d9c6bdd 336dbfca2328 6430d18be76b 59c099624d13 9d30341b7c4f d05890f7453a fa72ae92d62f
  badfa4d2886d 2a8417710c1e 7f1ff75319ec 6f3ce07b91cd ecd96a71addb 633fc4767689 55e4cfff6940
  0fc4430bef36 252f844644aa 7564a9d117ff 6891513265af dcf1bc101160 515d8cac0bd1 255501c67442
  2f6732eddb60 5ebe7c9b1988 1e193ff9eed5 a1659cea10c6 0a1bfb23b31d ff9a6e3cc01a c0b2810221f9
  cd943b08e2be 887cf51f87ec 6e6bb0734a60 44b4ccf1e548 b5b601519ca5 14f2c3e298c0 acf3326ee985
  d02ba99a6d82 a990499a7cef b7f990735a0c d9fd9026fc89 983b127256ad 06e3983c7aa0 30d4968e6124
  dc3d6c7877dc 60ed06ae32ec 52247fb6c15d 12b6e14362a4 11622c301268 02513e5e1ff5 e2db432d1e89
  fb2fb3849fd8 dce144d2968e fee4790dfa90 0c40b24974a2 a647ed56624b 70cef37fcd29 89d977771fad
  5ddd80b2e721 a1f90434e17c 63decccb4586 90b858da4b49 fbf4dbdbd604 29dbf5e40dd5 afe2d55f1df3
  6c7cc286a925 1cd6ce914d4e 0d31a957b15f 3b58385e0571 80db502a7da8 046f83936b89 6e7b8dee0a8d
  2c6b8db66ff9 5cd59db29c66 1ae67a7eb169 b3d0bd1ce37b 134da7dfa0c7 93f0640fd849 f0528dcace1a
  adb387b5699a f8f6bb3f2192 6d84be9d7ec6 d864b6a0586e 29e7de50907c ad7762cbdb24 03a545a1b273
  e8835f7aef39 02411d6ffe94 d19912c21ce3 38ff872db9b7 47f8745b7d0e d12d10c31eaa cf5ef10d34dc
  9570d3fb668d 35284e286a7d 5815df8f3120 0356dd20cbf6 c7662ca6b30a 2aca2f00a6e0 a8c30ae96291
  e25534d1c95b 689e9c48b211 627439d34da3 d6a1d596f0dc 9ad79d7ca79d b765b0f1176b 79c56d805c01
  b0dd4422e506 b09be92e01bc f046a7a42c16 64f2262c5368 7375e95ab379 1ca47aa74d4a 62bf72f17198
  bf1ee85e6766 b767360b3a94 32df8349f3b2 07174d51fd6f 5abaf903b402 43ee47e52f00 778701ccdc64
  0cc9b747a8a2 e4d5596d68dc e1bd2f5b1b3d 88fbd87f1488 2c4111f2f7dd bfbf0d716a86 b291f5a153fc
  e2016b60eb28 f7c975964a49 559c240e3e73 9778a405cbd2 5fa1db85e69b bc3189188963 18cdfd8c11e4
  334975cb34a3 1e4167d7eaad 1b72a139a9e6 c57e79e2ebef 746425e0533b 53742f911fa8 7b3b64345054
  70e7ffb1989a ac8f93bb21d5 fab943e775a8 bc02e017c4cd 3f34ce85bd2c 89b0d73b194f 9aeadf6f6eb7
  e22361e8bac2 1375500b41e0 79aca63e4ff5 b985ff6a366c 2a58878847b1 2d574cc7b159 14b660eba335
  88253e999e75 99d74dd192f5 4a016ce2f5cf 315c90933f6b dcc77523e5e1 77540e635700 9228aa1a3bdb
  cdbf16abc7b4 135fcf199b66 688e2aa19bdc e1d876c85246 a87ba02b70da 0943b46fae15 f2ffaaef9428
  02d22f313ec6 c2a61b03ba8e 8e8f6753990b 286754ecb78e ffb49f620e26 4ca533bd5f54 8be840773e5e
  079df2b09fdc d1dcd1b3590a cfe817929766 683182ba9d5a 1163598237d9 7f9f0fe0d285 2c94d8132336
  da7fd2c70de8 2fd2e0a418d2 7a485ae5a13a ae22e3c0a30d 3a87717c3202 14dc6dce08a1 91eaa18cc415
  227b80eb5197 96f8165fb44f 22b548c84884 45be0eb71a82 3c667846a9d8 32377b219263 698ee62cdce6
  48ae12ec66c3 e0d4143d5790 0be22c5fa24b ca33caa6b482 e7a3f57c1543 5e4315cd824d e9709d80dd0a
  99d6b4b2eba0 e91e0c5ed82b 940293d33985 dbfab65f41da cf2239002412 62ae8ddce4eb 972b7868ddb1
  8d0fe132a042 d27d2166680c 88d5459e2bb1 3f46e24a04b7 d4dd44c4e7b8 6d52b79f635a 7e19883fd31f
  5d88c486982c 1d1dd053c471 f24819cb5062 8510e52893c4 52075eec23b3 6dd0f5ba4778 023fa6b1af1b
  5e9499b28f51 333235b5a6e9 db4f22331de1 1acc6983cb43 8381d3aa283f 676fa0d8615f 9a65314260ed
  7dd9a3167e08 810cc4b6b74f 18f496f99907 64b99feeece4 00445f1d13a9 a44e73d0027b 37e73c1499e7
  65ffeedd4f94 732666b8117e 7dd90d36ecac c2ecbaf1f4da 5360b5344c66 16d2d691235f 78dd4647999c
  e673f239c79d 9d2983af1f25 b1963727e288 237ebee53c4f 41e88cc4c22d 3cba2c4187ad ae4955584eec
  635bd3160993 6bcc0479565f 5b9d8a8f179f 2a5ce1c9790e f7ae4c861df7 9ad002dddeee 115a89c15118
  7d28dc5a7294 eefb4d2fb0f9 005f0be4bb87 c6ec5168f447 9bd371ceac26 b07a1359c9fb 9a92f096c0b8
  9ee56c2bb1cf 6c21a9eeea5a a8d2a23ad020 2316079c2b94 9e26ae242b79 cbc28a15e06a 561f6240167f
  0108c52bc444 e54676755889 57ec4df2c776 de88139c7e2a 1303e6879cd9 d7fd05a294a6 21d8132e368e
  c03ebad33151 e47407bf9229 34966f545388 07d9f8064d61 7030a9b71273 d49a61d18bdd e2cd6cc4e08a
  691b8d68d4cf 6d3b12a208e7 1ca14c1f68f4 90bcc615c753 6904da928907 27cb2252206a 7823d77c6853
  f8f8a4fca060 cb28287644cc 0f259008e0d2 7b58c24a899e 8401c3430c18 5b3435e81df9 a6ec395137ba
  fab9d53490f9 5a428508db1f f24d2052a62b 4d939551a5cd 5344d80526dd 58be3956e048 0b38e27bf51d
  93de5551cb6a 45d36841a9d0 f9854494bc12 d8c78e7617d3 1e783935dc72 f70d4c2caa7c a9d535a189c9
  9c131469bcc7 43abef5b0d83 35c5209717cc e193aa20d173 2d7bf75525cc bd7858e67edd b1e984b09d58
  6b6bf4cf86a7 60fc55d5e1d4 4f6c77d8313d c1c8fa665cc4 50cdbc82dd0a dcefa0ee6144 38207d604b3c
  915d20788fd5 35df40ba3593 7cfaa51b8171 6d0c2208a575 f76b4d5eea42 a873752657b3 7b60798e8309
  ec0d73872add 42656fb2e92a f2c3f3b31071 5ace806967f4 1f01062c71dc a0ca3c022a0e 559be5a18af9
  177c6dfabb84 ccda9c8aac90 c29e94b3c8c6 27ac2eb269aa 173064bd0daa 2dc0283298aa e2c495e15098
  8e7af5269903
sha256:
  model.onnx: a21347d5b91512096c030fd858d6394c3c3eeff008362e8e72375e61727fe99f
  weights.safetensors: 22e301ed8ebfd7a57caf7fa382fbb87df6184deeebedad55ffbaeafee36a6a68
