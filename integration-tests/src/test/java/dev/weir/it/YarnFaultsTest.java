package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclStatus;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class YarnFaultsTest {
    /** The first three attempts at the first record each write their process's id and then hang. */
    private static final String STALL = """
            public final class Stall implements Plugin<Stall.Config> {
                @Stage(type = "stall", doc = "", example = "")
                public record Config(@Property("") String folder) {}

                public StagePlan plan(Config config, StageContext context) {
                    String folder = config.folder();
                    Transform.Stateless stall = (event, emitter) -> {
                        boolean stalls = event.get("n", Long.class) == 2000;
                        emitter.emit(event);
                        for (int number = 1; stalls && number <= 3; number++) {
                            if (!Files.exists(Path.of(folder, "attempt" + number))) {
                                Files.move(Files.writeString(Path.of(folder, "draft"), "" + ProcessHandle.current().pid()), Path.of(folder, "attempt" + number));
                                while (true) {
                                    java.util.concurrent.locks.LockSupport.park();
                                }
                            }
                        }
                    };
                    return StagePlan.of(stall, context.input(), FieldFlow.passing(context.input()).readsAll(0, context.input()));
                }
            }
            """;

    @TempDir
    Path folder;

    private ProcessHandle await(int attempt, Process driver) throws Exception {
        while (!Files.exists(folder.resolve("attempt" + attempt))) {
            assertThat(driver.waitFor(100, TimeUnit.MILLISECONDS))
                    .as(Files.readString(folder.resolve("stderr")))
                    .isFalse();
        }
        long id = Long.parseLong(Files.readString(folder.resolve("attempt" + attempt)));
        return ProcessHandle.current()
                .descendants()
                .filter(process -> process.pid() == id)
                .findFirst()
                .orElseThrow();
    }

    @Test
    @Timeout(400)
    @OnRequest
    void aKilledTaskAKilledMasterAndASpeculativeAttemptChangeNoRowAndNoCount() throws Exception {
        Cluster cluster = Cluster.shared();
        String database = Postgres.newDatabase();
        String rows = IntStream.range(0, 6000).mapToObj(n -> n + "\n").collect(Collectors.joining("", "n\n", ""));
        cluster.write("/faults/in.csv", rows);
        Path pipeline =
                Files.writeString(folder.resolve("faults.yaml"), """
                stages:
                  - {type: read-file, path: /faults/in.csv}
                  - {name: slow, type: stall, folder: "%s"}
                  - {type: write-file, path: /faults/out.csv}
                  - {type: write-jdbc, from: slow, url: "%s", user: weir, password: %s, table: t}
                """.formatted(folder, database, Postgres.PASSWORD));
        Process driver = cluster.command(
                        folder,
                        List.of(
                                "run",
                                pipeline.toString(),
                                "--json",
                                "-libjars",
                                Jars.plugin("Stall", STALL, folder).toString(),
                                "-Dmapreduce.input.fileinputformat.split.maxsize=15000",
                                "-Dmapreduce.map.speculative=true",
                                "-Dmapreduce.job.speculative.retry-after-no-speculate=200",
                                "-Dmapreduce.task.progress-report.interval=500",
                                "-Dmapreduce.job.running.map.limit=2"))
                .start();
        try {
            await(1, driver).destroyForcibly();
            await(2, driver);
            assertThat(ProcessHandle.current()
                            .descendants()
                            .filter(process -> process.info()
                                            .command()
                                            .orElse("")
                                            .endsWith("java")
                                    && process.info().commandLine().orElse("").contains("MRAppMaster"))
                            .filter(ProcessHandle::destroyForcibly))
                    .isNotEmpty();
            // The third never ends, so only a speculative attempt can finish the job.
            assertThat(driver.waitFor())
                    .as(Files.readString(folder.resolve("stderr")))
                    .isZero();
        } finally {
            driver.destroyForcibly();
        }
        assertThat(folder.resolve("attempt3")).exists();
        assertThat(folder.resolve("stdout")).content().contains("\"slow\":{\"in\":6000,\"out\":6000,\"errors\":0}");
        assertThat(cluster.read("/faults/out.csv")).isEqualTo(rows);
        assertThat(Queries.run(Postgres.withLogin(database), "select count(*), count(distinct n) from t"))
                .containsExactly("6000|6000");
        assertThat(cluster.hdfs().listStatus(new org.apache.hadoop.fs.Path("/faults")))
                .hasSize(2);
    }

    @Test
    void aFileThatIsStillOpenIsRefusedAndAReplacedOneKeepsItsAccessList() throws Exception {
        Cluster cluster = Cluster.shared();
        Workspace workspace = Commands.workspace(folder);
        String pipeline =
                "stages: [{type: read-file, path: /open/in.csv}, {type: write-file, path: /open/out.csv, mode: replace}]";
        String[] options = {"-fs", cluster.hdfs().getUri().toString()};
        org.apache.hadoop.fs.Path out = new org.apache.hadoop.fs.Path("/open/out.csv");
        cluster.write("/open/out.csv", "old");
        cluster.hdfs().setAcl(out, AclEntry.parseAclSpec("user::rw-,user:bob:r--,group::---,other::---", true));
        AclStatus before = cluster.hdfs().getAclStatus(out);
        try (FSDataOutputStream in = cluster.hdfs().create(new org.apache.hadoop.fs.Path("/open/in.csv"))) {
            in.writeBytes("n\n30");
            ((HdfsDataOutputStream) in).hsync(EnumSet.of(HdfsDataOutputStream.SyncFlag.UPDATE_LENGTH));
            assertThat(workspace.attempt(pipeline, options).err()).contains("is still being written");
            in.writeBytes("00\n");
        }
        workspace.run(pipeline, options);
        assertThat(cluster.read("/open/out.csv")).isEqualTo("n\n3000\n");
        assertThat(cluster.hdfs().getAclStatus(out)).isEqualTo(before);
        assertThat(cluster.hdfs().getAclStatus(out).getPermission()).isEqualTo(before.getPermission());
    }
}
