"""The scored expressions and their model."""

import pyarrow as pa

from plfcore.tables.schema import Column, Table

MWE_SEMANTICS = Table(
    "mwe_semantics",
    "What the warehouse's vectors say of each candidate. A value is null where a word has no vector.",
    (
        Column("candidate_id", pa.int64(), "A row of mwe_candidates"),
        Column("comp_add", pa.float32(), "Cosine of the vector of its contexts with the sum of its words' vectors"),
        Column("comp_plf", pa.float32(), "The same cosine with its PLF vector, for a two-word phrase"),
        Column("comp_head", pa.float32(), "The same cosine with its head"),
        Column("comp_other", pa.float32(), "The same cosine with the farthest of its other words"),
        Column("topic_head", pa.float32(), "Cosine of the sum of its context words' vectors with its head"),
        Column("topic_other", pa.float32(), "Cosine of that sum with the farthest of its other words"),
        Column("word_similarity", pa.float32(), "Mean cosine between its words"),
        Column("swap_share", pa.float32(), "Of it and its variants with one near-synonym, the variants' share"),
        Column("swap_lift", pa.float32(), "log2 of how much more readily its words enter it than their near-synonyms"),
        Column("slot_fit_head", pa.float32(), "Mean cosine of its head with those that replace it in other candidates"),
        Column("slot_fit_other", pa.float32(), "The least such mean among its other words"),
        Column("slot_share_head", pa.float32(), "Its share of the candidates that differ at most in the head"),
        Column("slot_share_other", pa.float32(), "The least such share among its other words"),
        Column("solid_share", pa.float32(), "Share written as one word, as in website"),
    ),
    key=("candidate_id",),
    order=("candidate_id",),
)

MWE_LEXICON = Table(
    "mwe_lexicon",
    "Every candidate with its score, best first.",
    (
        Column("rank", pa.int32(), "Place in the lexicon, from 1"),
        Column("candidate_id", pa.int64(), "A row of mwe_candidates"),
        Column("lemmas", pa.string(), "Its lemmas in their commonest order, joined by spaces"),
        Column("pattern", pa.string(), "The pattern that finds it most often"),
        Column("headword", pa.string(), "Lemma of its head"),
        Column("citation", pa.string(), "The form that a dictionary prints; a lexicographer's, if one was given"),
        Column("surface", pa.string(), "Commonest written form"),
        Column("freq", pa.int64(), "Times seen"),
        Column("doc_freq", pa.int64(), "Documents that it is seen in"),
        Column("dice", pa.float64(), "Dice coefficient of its words"),
        Column("log_dice", pa.float64(), "logDice of its words"),
        Column("score", pa.float64(), "How likely it is an expression, from 0 to 1; exactly 1 or 0 after a verdict"),
        Column("is_mwe", pa.bool_(), "The verdict, or else whether the score reaches mwe.threshold"),
        Column("model_score", pa.float64(), "The score that it has without a verdict"),
        Column("verdict", pa.bool_(), "A lexicographer's label; null when there is none"),
        Column("type", pa.string(), "The kind of expression that the lexicographer gave"),
        Column("examples", pa.list_(pa.string()), "Sentences that hold it"),
    ),
    key=("candidate_id",),
    order=("rank",),
    varied=("rank", "candidate_id", "lemmas", "citation", "surface"),
)

MWE_MODEL = Table(
    "mwe_model",
    "One row: the classifier that scored mwe_lexicon.",
    (
        Column("classifier", pa.string(), "dice, naive-bayes, network, learnt-network or boosting"),
        Column("source", pa.string(), "Where it came from: default, labels or file"),
        Column("model", pa.string(), "The model as JSON, as plf mwe train saves it"),
    ),
    key=("classifier",),
)
