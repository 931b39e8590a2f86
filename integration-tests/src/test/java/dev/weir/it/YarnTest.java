package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Submits {@code weir.jar} as {@code hadoop jar} does, to real HDFS and YARN whose containers have only Hadoop's jars. */
class YarnTest {
    private static final String PIPELINE = """
            params: {root: ~/}
            errors: {type: write-file, path: "${root}bad.jsonl"}
            stages:
              - {name: l, type: read-file, path: "${root}l.csv", schema: {b: int}}
              - {name: r, type: read-file, path: "${root}r.csv"}
              - {name: joined, type: join, from: [l, r], keys: [a, s]}
              - {name: matched, type: filter, where: "t ~ 'a|z'"}
              - {name: summed, type: group-by, keys: [s, r_d], aggregates: {n: count(*), total: sum(p * r_p), middle: median(b)}}
              - {name: out, type: write-file, path: "${root}out.csv"}
            """;

    @TempDir
    static Path folder;

    private static final Cluster CLUSTER = Cluster.shared();

    private static Workspace.Result submit(Path pipeline, String... options) throws Exception {
        return CLUSTER.hadoopJar(
                folder,
                Stream.concat(Stream.of("run", pipeline.toString(), "--json"), Stream.of(options))
                        .toList());
    }

    private static org.apache.hadoop.fs.Path remote(String name) {
        return new org.apache.hadoop.fs.Path(name);
    }

    private static List<String> lines(String name) throws IOException {
        return CLUSTER.read(name).lines().toList();
    }

    @Test
    void aJoinAndAGroupByGiveTheRowsAndCountsOfALocalRun() throws Exception {
        Workspace workspace = Commands.workspace(folder);
        RandomSql sql = new RandomSql(new Random(1));
        workspace.write("l.csv", sql.table(3000) + "3000,1,many,1,a,a,2024-01-01\n");
        workspace.write("r.csv", sql.table(200));
        for (String name : List.of("l.csv", "r.csv")) {
            CLUSTER.hdfs().copyFromLocalFile(remote(workspace.path(name).toString()), remote("/data/" + name));
        }
        Workspace.Result local = workspace.run(PIPELINE);

        Workspace.Result cluster = submit(
                workspace.pipeline(PIPELINE),
                "-p",
                "root=/data/",
                "-D",
                "weir.broadcast.bytes=0",
                "-D",
                "mapreduce.job.reduces=2",
                "-D",
                "mapreduce.input.fileinputformat.split.maxsize=60000");

        assertThat(cluster.status()).as(cluster.err()).isZero();
        assertThat(cluster.err()).contains("Job 2 of 2 is job_").doesNotContain("job_local", "INFO", "WARN");
        assertThat(cluster.report().get("stages")).isEqualTo(local.report().get("stages"));
        assertThat(lines("/data/out.csv"))
                .hasSizeGreaterThan(100)
                .startsWith("s,r_d,n,total,middle")
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(workspace.path("out.csv")));
        assertThat(lines("/data/bad.jsonl")).singleElement().asString().contains("many", "hdfs://");
        assertThat(CLUSTER.hdfs().listStatus(remote("/data")))
                .extracting(file -> file.getPath().getName())
                .containsExactly("bad.jsonl", "l.csv", "out.csv", "r.csv");
    }

    @Test
    @OnRequest
    void aRetriedTaskCountsOnceThroughABroadcastJoinAndATotalSort() throws Exception {
        Path marker = folder.resolve("crashed");
        Path jar = Jars.plugin("CrashOnce", """
                public final class CrashOnce implements Plugin<CrashOnce.Config> {
                    @Stage(type = "crash-once", doc = "", example = "")
                    public record Config(@Property("") String marker) {}

                    public StagePlan plan(Config config, StageContext context) {
                        String marker = config.marker();
                        Transform.Stateless crash = (event, emitter) -> {
                            if (event.get("n", Long.class) == 90_000 && Path.of(marker).toFile().createNewFile()) {
                                Runtime.getRuntime().halt(1);
                            }
                            emitter.emit(event);
                        };
                        return StagePlan.of(crash, context.input(), FieldFlow.passing(context.input()).readsAll(0, context.input()));
                    }
                }
                """, folder);
        Map<String, String> files = Map.of(
                "/retry/k.csv",
                "k\n0\n",
                "/retry/n.csv",
                IntStream.range(0, 100_000)
                        .mapToObj(n -> n + "," + n % 2 + "\n")
                        .collect(Collectors.joining("", "n,k\n", "")));
        for (Map.Entry<String, String> file : files.entrySet()) {
            CLUSTER.write(file.getKey(), file.getValue());
        }

        Workspace.Result result = submit(
                Files.writeString(folder.resolve("retry.yaml"), """
                stages:
                  - {name: keys, type: read-file, path: /retry/k.csv}
                  - {name: numbers, type: read-file, path: /retry/n.csv}
                  - {name: flaky, type: crash-once, marker: "%s"}
                  - {name: copy, type: write-file, path: /retry/copy.csv}
                  - {name: even, type: join, from: [flaky, keys], keys: k}
                  - {name: falling, type: sort, by: n desc}
                  - {name: out, type: write-file, path: /retry/out.csv}
                """.formatted(marker)),
                "-libjars",
                jar.toString(),
                "-D",
                "mapreduce.job.reduces=2");

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(marker).exists();
        assertThat(result.counts("flaky")).isEqualTo("100000 in, 100000 out, 0 errors");
        assertThat(lines("/retry/copy.csv"))
                .isEqualTo(files.get("/retry/n.csv").lines().toList());
        assertThat(lines("/retry/out.csv"))
                .isEqualTo(Stream.concat(
                                Stream.of("n,k"), IntStream.range(0, 50_000).mapToObj(i -> (99_998 - 2 * i) + ",0"))
                        .toList());
    }

    @Test
    void anInputIsSparedUnderAnotherNameOfItsHost() throws Exception {
        CLUSTER.write("/same/in.csv", "n\n1\n");
        String other = "hdfs://127.0.0.1:" + CLUSTER.hdfs().getUri().getPort() + "/same/in.csv";
        Workspace.Result result = submit(Files.writeString(
                folder.resolve("same.yaml"),
                "stages: [{type: read-file, path: /same/in.csv}, {type: write-file, path: '" + other
                        + "', mode: replace}]"));
        assertThat(result.err()).contains("in-place");
    }

    @Test
    void everyLibraryWorksInAContainerAndASecretStaysOutOfTheJobsConfiguration() throws Exception {
        try (OutputStream out = CLUSTER.hdfs().create(remote("/formats/in.log"))) {
            out.write(IntStream.range(0, 3000)
                    .mapToObj(n -> n + " k" + n % 3 + "\n")
                    .collect(Collectors.joining())
                    .getBytes(UTF_8));
        }
        Programs.require("Python", Programs.isOnPath("python3"));
        Path pex = PythonTest.pex(folder.resolve("a, b.pex"), "def f(r): return {**r, 'kind': 'a'}");
        Path model = Files.writeString(folder.resolve("m.pmml"), PmmlTest.LINEAR);
        List<String> outputs = List.of("o.parquet", "o.avro", "o.orc", "o.json.zst", "p");
        Workspace.Result written = submit(
                Files.writeString(
                        folder.resolve("formats.yaml"),
                        """
                stages:
                  - {type: read-file, path: /formats/in.log}
                  - {type: grok, field: line, pattern: '%{INT:n:int} %{WORD:k}'}
                  - {type: python, pex: "PEX", function: "packed:f", fields: {kind: string}}
                  - {type: pmml, model: "MODEL", inputs: {x: n}}
                  - {name: all, type: filter, where: "line <> ${env:PATH}"}
                """.replace("PEX", pex.toString()).replace("MODEL", model.toString())
                                + outputs.stream()
                                        .map(name -> "  - {type: write-file, from: all, path: /formats/" + name
                                                + (name.equals("p") ? ", format: parquet, partition-by: k}\n" : "}\n"))
                                        .collect(Collectors.joining())),
                "-Dmapreduce.input.fileinputformat.split.maxsize=15000",
                "-Dmapreduce.task.files.preserve.failedtasks=true");
        assertThat(written.status()).as(written.err()).isZero();
        List<String> configurations = new ArrayList<>();
        for (org.apache.hadoop.fs.RemoteIterator<org.apache.hadoop.fs.LocatedFileStatus> files =
                        CLUSTER.hdfs().listFiles(remote("/"), true);
                files.hasNext(); ) {
            String name = files.next().getPath().toString();
            configurations.add(name.endsWith("/job.xml") ? String.join("", lines(name)) : "");
        }
        assertThat(configurations.stream().filter(text -> text.contains("weir formats")))
                .singleElement()
                .matches(text -> text.contains(">weir.plan.sealed<") && !text.contains(">weir.plan<"));

        Workspace.Result read = submit(Files.writeString(
                folder.resolve("back.yaml"),
                "stages:\n"
                        + IntStream.range(0, outputs.size())
                                .mapToObj(i -> "  - {name: s" + i + ", type: read-file, path: /formats/"
                                        + outputs.get(i) + "}\n")
                                .collect(Collectors.joining())
                        + """
                  - {type: union, from: [s0, s1, s2, s3, s4]}
                  - {type: group-by, aggregates: {n: sum(n), k: count(k), y: min(predicted_y)}}
                  - {type: write-file, path: /formats/sum.csv}
                """));
        assertThat(read.status()).as(read.err()).isZero();
        assertThat(lines("/formats/sum.csv")).containsExactly("n,k,y", 5 * 4_498_500 + ",15000,1.5");
    }

    @Test
    @OnRequest
    void aBatchOnYarnGoesOnFromTheStateOfALocalOne() throws Exception {
        Kafka kafka = Kafka.shared();
        String topic = kafka.topic(1);
        String pipeline = """
   stages:
     - {type: read-kafka, servers: "%s", topic: %s, schema: {n: long}, state: /stream/state}
     - {type: group-by, aggregates: {total: sum(n)}}
     - {type: write-file, path: /stream/total.csv, mode: replace}
   """.formatted(kafka.servers, topic);
        Workspace workspace = Commands.workspace(folder);
        kafka.send(topic, 0, "{'n':1}");
        workspace.run(pipeline, "-fs", CLUSTER.hdfs().getUri().toString());
        kafka.send(topic, 0, "{'n':2}");
        assertThat(submit(workspace.pipeline(pipeline)).err()).contains("Job 1 of 1 is job_");
        assertThat(lines("/stream/total.csv")).containsExactly("total", "3");
    }

    @Test
    void theJarLeavesHadoopOut() throws IOException {
        try (java.util.zip.ZipFile jar = new java.util.zip.ZipFile(Jars.WEIR.toFile())) {
            assertThat(jar.stream().map(java.util.zip.ZipEntry::getName))
                    .contains("picocli/CommandLine.class")
                    // HBase's client has a few classes of its own in the package of Hadoop's metrics, and ORC's
                    // vectors lie in Hive's. The S3 connector is there for clusters that have none.
                    .doesNotContain("org/apache/hadoop/metrics2/MetricsSystem.class")
                    .noneMatch(name -> name.matches(
                            "org/(apache/hadoop/(?!hbase/|hive/|metrics2/|fs/s3|fs/$)|slf4j/|apache/log4j/).+"));
        }
    }

    @Test
    @OnRequest
    void aQueryWithASubqueryAndAWindowGivesTheRowsAndCountsOfALocalRun(@TempDir Path own) throws Exception {
        Workspace workspace = Commands.workspace(own);
        workspace.write("l.csv", new RandomSql(new Random(2)).table(500));
        CLUSTER.hdfs().copyFromLocalFile(remote(workspace.path("l.csv").toString()), remote("/query/l.csv"));
        String pipeline = """
                params: {root: ~/}
                stages:
                  - {name: l, type: read-file, path: "${root}l.csv"}
                  - type: query
                    sql: select id, avg(p) over (partition by s order by id rows 2 preceding) as mean from l where a in (select * from (values (1), (2)))
                  - {type: write-file, path: "${root}out.csv"}
                """;
        Workspace.Result local = workspace.run(pipeline);
        Workspace.Result cluster = submit(workspace.pipeline(pipeline), "-p", "root=/query/");
        assertThat(cluster.status()).as(cluster.err()).isZero();
        assertThat(cluster.report().get("stages")).isEqualTo(local.report().get("stages"));
        assertThat(lines("/query/out.csv"))
                .hasSizeGreaterThan(50)
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(workspace.path("out.csv")));
    }

    @Test
    @OnRequest
    void aMergeIntoATableInAMetastoreAndAWriteToS3RunWithOnlyHadoopsJars() throws Exception {
        HiveMetastore metastore = HiveMetastore.shared();
        try (org.apache.hadoop.hive.metastore.HiveMetaStoreClient client = metastore.client()) {
            client.createDatabase(new org.apache.hadoop.hive.metastore.api.Database(
                    "on_yarn", "", CLUSTER.hdfs().getUri() + "/warehouse", Map.of()));
        }
        TableFixture table = new TableFixture(
                Commands.workspace(folder.resolve("merge")),
                "table: on_yarn.orders, metastore: '" + metastore.uri() + "'",
                List.of(HiveMetastore.NO_LOCKS));
        table.load("id,k|1,a|2,a|3,b", "partition-by: k");
        CLUSTER.write("/merge/changes.csv", "id,k,seq,op\n1,b,2,U\n1,c,1,U\n3,,3,D\n4,a,4,I\n");
        // The connector in weir.jar needs the Hadoop that it was built with, and an older cluster has its own.
        boolean withS3 = org.apache.hadoop.util.VersionInfo.getVersion().startsWith("3.5");
        S3Server s3 = S3Server.shared();
        String bucket = s3.newBucket();
        Workspace.Result result = submit(
                Files.writeString(
                        folder.resolve("merge.yaml"),
                        """
            stages:
              - {name: changes, type: read-file, path: /merge/changes.csv}
              - {name: out, type: write-table, %s, %s}
            """.formatted(table.address(), IcebergContract.MERGE)
                                + (withS3
                                        ? "  - {type: write-file, from: changes, path: 's3a://" + bucket
                                                + "/f', format: csv}"
                                        : "")),
                table.with(s3.options().toArray(String[]::new)));
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.err()).contains("is job_").doesNotContain("job_local");
        assertThat(table.rows()).containsExactly("1,b", "2,a", "4,a");
        assertThat(s3.keys(bucket)).hasSize(withS3 ? 2 : 0);
    }
}
