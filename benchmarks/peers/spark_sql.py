"""Text to window counts in plain Spark SQL: OUT FILE...

It has the product's cores, heap and collector, and otherwise Spark's own defaults.
"""

import sys

from pyspark.sql import SparkSession

from plfjobs.spark.sizing import sized_properties

out, *files = sys.argv[1:]
properties = {
    "spark.driver.extraJavaOptions": "-XX:+UseParallelGC",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "64",
}
spark = SparkSession.builder.config(map={**sized_properties(), **properties}).getOrCreate()
spark.read.text(files, lineSep="\n\n").createOrReplaceTempView("text")
spark.sql(r"""
    CREATE TEMP VIEW tokens AS
    SELECT sentence, int(c[0]) AS place, lower(if(c[2] = '_', c[1], c[2])) AS lemma,
           if(c[3] = 'PROPN', 'NOUN', c[3]) AS pos
    FROM (SELECT sentence, split(line, '\t') AS c
          FROM (SELECT monotonically_increasing_id() AS sentence, value FROM text)
          LATERAL VIEW explode(split(value, '\n')) AS line)
    WHERE size(c) = 10 AND try_cast(c[0] AS int) IS NOT NULL AND c[3] IN ('NOUN', 'PROPN', 'VERB', 'ADJ')
""")
spark.sql(r"""
    SELECT *, row_number() OVER (ORDER BY freq DESC, lemma, pos) AS rank
    FROM (SELECT lemma, pos, count(*) AS freq FROM tokens GROUP BY lemma, pos
          HAVING lemma RLIKE '\\pL' ORDER BY freq DESC, lemma, pos LIMIT 30000)
""").write.parquet(f"{out}/words")
spark.read.parquet(f"{out}/words").createOrReplaceTempView("vocabulary")
following = ", ".join(f"lead(struct(place, rank), {step}) OVER along" for step in (1, 2, 3))
spark.sql(f"""
    WITH near AS (
        SELECT place, rank, array({following}) AS following
        FROM (SELECT /*+ BROADCAST(vocabulary) */ sentence, place, rank FROM tokens JOIN vocabulary USING (lemma, pos))
        WINDOW along AS (PARTITION BY sentence ORDER BY place)),
    pairs AS (
        SELECT rank AS a, other.rank AS b FROM near LATERAL VIEW explode(following) AS other
        WHERE other.place - place <= 3)
    SELECT word, context, count(*) AS count
    FROM pairs LATERAL VIEW stack(2, a, b, b, a) AS word, context GROUP BY word, context
""").write.parquet(f"{out}/cooccurrences")
