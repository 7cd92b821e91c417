title: spacy-opinion
description: >
  Trains, compares and packages the opinion taggers. Set a variable like this, dot included:
  `spacy project run all . --vars.mirror PATH`.

vars:
  mirror: ""  # a local copy of the public text, with a folder for each line of assets/sources.tsv
  silver_words: 5000000
  thesaurus_reviews: assets/public/amazon_24cat_dsc assets/public/subjqa assets/public/hatn_amazon
  # Facts and views alternate more in model-written news than in real news, so its order misleads.
  without_context: --components.opinion_sentences.method maxent --components.opinion_sentences.context false

directories: [corpus, training, metrics, packages]

workflows:
  all: [prepare, train, evaluate, compare, package]
  functions: [prepare, compare-functions]
  release: [prepare-release, teacher, silver, vectors, student, bundle]
  aste: [prepare-release, teacher, score-aste]
  chinese: [prepare-chinese, train-chinese, bundle-chinese]
  sentences: [prepare-news, compare-sentences]
  release-sentences: [prepare-news, train-sentences, bundle-sentences]
  release-baselines: [prepare-release, pos, hmm]

commands:
  - name: prepare
    help: Download the public text, verify it and join it to the labels; offline, use the sample.
    script:
      - python -m spacy_opinion prepare --mirror "${vars.mirror}"
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy, corpus/cameras.spacy]
    no_skip: true  # or a sample corpus would outlast the return of the network

  - name: train
    help: Train the sparse CRF on the labelled sentences.
    script:
      - python -m spacy train configs/crf.cfg -o training/crf
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
    deps: [configs/crf.cfg, corpus/train.spacy, corpus/dev.spacy, spacy_opinion]
    outputs: [training/crf/model-best/opinion_crf]

  - name: evaluate
    help: Score that CRF, and the bundled one, on the test split.
    script:
      - python -m spacy_opinion score training/crf/model-best corpus/test.spacy
        -o metrics/crf.json --record
      - python -m spacy_opinion score opinion_crf corpus/test.spacy -o metrics/bundled.json
    deps: [training/crf/model-best/opinion_crf, corpus/test.spacy]
    no_skip: true

  - name: compare
    help: Qi and Chen's Tables IV and V, and the ablations, by ten-fold cross-validation.
    script:
      - python -m spacy_opinion crossval corpus/cameras.spacy -o metrics
    deps: [corpus/cameras.spacy, spacy_opinion]
    outputs: [metrics/methods.json, metrics/methods.md, metrics/methods.png]

  - name: package
    help: Build a wheel of the trained pipeline.
    script:
      - python -m spacy package training/crf/model-best packages
        --name opinion --version 0.1.0 --build none --force
      - python -m build --wheel --no-isolation packages/en_opinion-0.1.0 --outdir packages
    deps: [training/crf/model-best]
    outputs: [packages/en_opinion-0.1.0-py3-none-any.whl]

  - name: compare-functions
    help: Qi and Chen's Table III, the rounds of function types.
    script:
      - python -m spacy_opinion crossval corpus/cameras.spacy -o metrics --functions
    deps: [corpus/cameras.spacy, spacy_opinion]
    outputs: [metrics/functions.json, metrics/functions.md, metrics/functions.png]

  - name: prepare-release
    help: As prepare, with the extra training labels and no fallback.
    script:
      - python -m spacy_opinion prepare --release --mirror "${vars.mirror}"
    outputs: [corpus/train.spacy, corpus/extra.spacy, corpus/dev.spacy, corpus/test.spacy]
    no_skip: true

  - name: teacher
    help: Train the transformer. Needs the transformer extra.
    script:
      - python -m spacy train configs/transformer.cfg -o training/teacher
        --paths.train '["corpus/train.spacy", "corpus/extra.spacy"]' --paths.dev corpus/dev.spacy
    deps: [configs/transformer.cfg, corpus/train.spacy, corpus/extra.spacy]
    outputs: [training/teacher/model-best]

  - name: silver
    help: Tag unlabelled reviews with the teacher. It resumes; delete corpus/silver to start over.
    script:
      - python -m spacy_opinion silver training/teacher/model-best -o corpus/silver
        --held-out corpus/dev.spacy --held-out corpus/test.spacy --held-out corpus/dmaste.spacy
        --words ${vars.silver_words} --mirror "${vars.mirror}"
    deps: [training/teacher/model-best]
    outputs: [corpus/silver]

  - name: vectors
    help: Make the student's pretrained word vectors.
    script:
      - python -m spacy_opinion vectors -o corpus/vectors.npz --mirror "${vars.mirror}"
    outputs: [corpus/vectors.npz]

  - name: student
    help: Train the small model on the teacher's tags and the labels, and calibrate it.
    script:
      - python -m spacy train configs/small.cfg -o training/student
        --paths.train '["corpus/silver", "corpus/train.spacy", "corpus/extra.spacy"]'
        --paths.dev corpus/dev.spacy --paths.word_vectors corpus/vectors.npz
      - python -m spacy_opinion calibrate training/student/model-last corpus/dev.spacy
    deps: [configs/small.cfg, corpus/silver, corpus/vectors.npz]
    outputs: [training/student/model-last]

  - name: bundle
    help: Make the student the bundled model, and write its scores into the model card.
    script:
      - python -m spacy_opinion bundle training/student/model-last -o spacy_opinion/weights
      - python -m spacy_opinion score training/student/model-last corpus/test.spacy
        -o metrics/release.json --card spacy_opinion/weights/MODEL_CARD.md
    deps: [training/student/model-last]
    outputs: [spacy_opinion/weights/en_crf.weights, metrics/release.json]

  - name: score-aste
    help: Train and score on ASTE-Data-V2. It resumes; delete training/aste to start over.
    script:
      - python -m spacy_opinion aste training/teacher/model-best -o metrics/aste.md
        --mirror "${vars.mirror}"
    deps: [training/teacher/model-best, spacy_opinion/weights/en_crf.weights]
    outputs: [metrics/aste.md]

  - name: pos
    help: Train the bundled part-of-speech tagger on UD English EWT.
    script:
      - python -m spacy_opinion train-pos -o spacy_opinion/weights/en_pos.weights
        --mirror "${vars.mirror}"
    outputs: [spacy_opinion/weights/en_pos.weights]

  - name: hmm
    help: Train the bundled HMM.
    script:
      - python -m spacy train configs/hmm.cfg -o training/hmm
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
      - python -m spacy_opinion bundle training/hmm/model-best -o spacy_opinion/weights
    deps: [configs/hmm.cfg, corpus/train.spacy, spacy_opinion/weights/en_pos.weights]
    outputs: [spacy_opinion/weights/en_hmm.weights]

  - name: prepare-chinese
    help: Make the Chinese corpus and character vectors. Needs the zh and transformer extras.
    script:
      - python -m spacy_opinion prepare-chinese -o corpus/zh --mirror "${vars.mirror}"
    deps: [assets/sample_zh, spacy_opinion/lang]
    outputs: [corpus/zh]

  - name: train-chinese
    help: Train the small model on Chinese characters, and calibrate it.
    script:
      - python -m spacy train configs/chinese.cfg -o training/chinese
        --paths.train '["corpus/zh/train.spacy", "corpus/zh/varied.spacy"]'
        --paths.dev corpus/zh/dev.spacy --paths.word_vectors corpus/zh/vectors.npz
      - python -m spacy_opinion calibrate training/chinese/model-last corpus/zh/dev.spacy
    deps: [configs/chinese.cfg, corpus/zh]
    outputs: [training/chinese/model-last]

  - name: bundle-chinese
    help: Make that the bundled Chinese model, and print its figures for docs/chinese.md.
    script:
      - python -m spacy_opinion bundle training/chinese/model-last -o spacy_opinion/weights
      - python benchmarks/chinese.py --mirror "${vars.mirror}"
    deps: [training/chinese/model-last]
    outputs: [spacy_opinion/weights/zh_crf.weights]

  - name: prepare-news
    help: Make the corpora of the sentence components. Needs the zh extra.
    script:
      - python -m spacy_opinion prepare-news -o corpus/news --mirror "${vars.mirror}"
    deps: [assets/news, assets/labels]
    outputs: [corpus/news]

  - name: compare-sentences
    help: Meng and Wang's tables, for both Chinese scripts and English.
    script:
      - python -m spacy_opinion sentences corpus/news -o metrics
    deps: [corpus/news, spacy_opinion]
    outputs: [metrics/sentences.json, metrics/sentences.md]

  - name: train-sentences
    help: Train the sentence components on the model-written news; the real text is non-commercial.
    script:
      - python -m spacy train configs/sentences.cfg -o training/sentences_en
        --paths.train corpus/news/en/written.spacy --paths.dev corpus/news/en/train.spacy
        ${vars.without_context}
      - python -m spacy train configs/sentences.cfg -o training/sentences_zh --nlp.lang zh
        --paths.train corpus/news/zh/written.spacy --paths.dev corpus/news/zh/train.spacy
        ${vars.without_context}
    deps: [configs/sentences.cfg, corpus/news, spacy_opinion/models]
    outputs: [training/sentences_en/model-last, training/sentences_zh/model-last]

  - name: bundle-sentences
    help: Make those the bundled sentence components.
    script:
      - python -m spacy_opinion bundle training/sentences_en/model-last -o spacy_opinion/weights
      - python -m spacy_opinion bundle training/sentences_zh/model-last -o spacy_opinion/weights
    deps: [training/sentences_en/model-last, training/sentences_zh/model-last]

  - name: word-tables
    help: Rebuild their word tables. Needs the transformer extra and zh_core_web_md; then retrain.
    script:
      - python -m spacy_opinion word-table en -o spacy_opinion/weights --mirror "${vars.mirror}"
      - python -m spacy_opinion word-table zh -o spacy_opinion/weights --mirror "${vars.mirror}"
    outputs: [spacy_opinion/weights/en_words.weights, spacy_opinion/weights/zh_words.weights]

  - name: thesaurus
    help: Derive the bundled synonym table from WordNet (Debian's wordnet-base).
    script:
      - python -m spacy_opinion fetch amazon_24cat_dsc subjqa hatn_amazon opinion_lexicon
        --mirror "${vars.mirror}"
      - python -m spacy_opinion thesaurus ${vars.thesaurus_reviews}
        --lexicon assets/public/opinion_lexicon -o spacy_opinion/lang/en_synonyms.txt
    outputs: [spacy_opinion/lang/en_synonyms.txt]
