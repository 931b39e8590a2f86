package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files, scratch and tables on S3. */
class ObjectStoreTest extends IcebergContract {
    private S3Server s3;
    private String bucket;

    @Override
    TableFixture newTable(Workspace in) throws IOException {
        s3 = S3Server.shared();
        bucket = s3.newBucket();
        return new TableFixture(in, "path: 's3a://" + bucket + "/t'", s3.options());
    }

    private String copying(String csv, String stages) throws IOException {
        workspace.write("in.csv", csv.replace('|', '\n') + "\n");
        return "stages: [{name: in, type: read-file, path: ~/in.csv}, " + stages.replace("S3/", "s3a://" + bucket + "/")
                + "]";
    }

    private List<String> rowsOf(String path) throws IOException {
        workspace.run(
                "stages: [{type: read-file, path: 's3a://" + bucket + "/" + path
                        + "'}, {type: write-file, path: ~/back.csv, mode: replace}]",
                table.with());
        return workspace.lines("back.csv").stream().skip(1).toList();
    }

    @AfterEach
    void nothingIsLeftBehind() {
        assertThat(s3.pendingUploads(bucket)).isEmpty();
        assertThat(s3.keys(bucket)).noneMatch(key -> key.contains(".weir/") || key.contains("scratch/2"));
    }

    @Test
    void aFolderTakesEachMode() throws IOException {
        String sink = "{type: write-file, path: 'S3/f', format: parquet, partition-by: k, mode: %s}";
        workspace.run(copying("id,k|1,a|2,b cü", sink.formatted("fail")), table.with());
        workspace.run(copying("id,k|3,a", sink.formatted("append")), table.with());
        assertThat(rowsOf("f")).containsExactlyInAnyOrder("1,a", "2,b cü", "3,a");
        workspace.run(copying("id,k|4,a|5,d", sink.formatted("replace-partitions")), table.with());
        workspace.run(copying("id,k|6,e", sink.formatted("replace, replace-where: \"k > 'c'\"")), table.with());
        assertThat(rowsOf("f")).containsExactlyInAnyOrder("4,a", "2,b cü", "6,e");
        workspace.run(copying("id,k|7,z", sink.formatted("replace-all")), table.with());
        assertThat(s3.keys(bucket)).hasSize(2).contains("f/_SUCCESS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet", "orc", "avro"})
    void oneFileIsJoinedFromItsPartsWithScratchOnTheStoreToo(String format) throws IOException {
        String rows = IntStream.range(0, 3000).mapToObj(id -> "|" + (2999 - id)).collect(Collectors.joining());
        for (int run = 0; run < 2; run++) {
            workspace.run(
                    copying(
                            "id" + rows,
                            "{type: distinct}, {type: sort, by: id}, {type: write-file, path: 'S3/o." + format
                                    + "', mode: replace}"),
                    table.with("-Dweir.scratch=s3a://" + bucket + "/scratch", "-Dmapreduce.job.reduces=2"));
        }
        assertThat(rowsOf("o." + format))
                .isEqualTo(IntStream.range(0, 3000).mapToObj(Integer::toString).toList());
    }

    @Test
    void aLargeFileGoesUpInSeveralParts() throws IOException {
        String rows = IntStream.range(0, 20_000)
                .mapToObj(id -> "|" + id + "," + "x".repeat(1000))
                .collect(Collectors.joining());
        workspace.run(copying("id,v" + rows, "{type: write-file, path: 'S3/o.csv'}"), table.with());
        assertThat(s3.read(bucket, "o.csv").equals(Files.readString(workspace.path("in.csv"))))
                .isTrue();
    }

    @Test
    void aRunThatFailsShowsNoObject() throws IOException {
        workspace.refusal(
                1,
                copying(
                        "id|1",
                        "{type: write-file, path: 'S3/f', format: csv}, {type: write-table, from: in, path: 'S3/t'}, {type: assert, from: in, rules: {none: count(*) = 0}}"),
                table.with());
        assertThat(s3.keys(bucket)).isEmpty();
    }

    @Test
    void aMarkMovesWithTheOutputAndARetryAddsNothing() throws IOException {
        for (int id = 1; id <= 2; id++) {
            table.load("id|" + id, "mode: append");
            workspace.run(
                    "stages: [{type: read-table, %s, mark: 's3a://%s/mark'}, {type: write-file, path: 's3a://%s/f', format: csv, mode: append}]"
                            .formatted(table.address(), bucket, bucket),
                    table.with());
            workspace.run(
                    copying("id|9", "{type: write-file, path: 'S3/f', format: csv, mode: append}"),
                    table.with("--at", "2024-06-01"));
        }
        assertThat(rowsOf("f")).containsExactlyInAnyOrder("1", "2", "9");
    }

    @Test
    void aTableAtAPathIsRefusedWithoutAConditionalCreate() throws IOException {
        assertThat(workspace.refusal(
                        1,
                        table.loading("id|1", "mode: append"),
                        table.with("-Dfs.s3a.create.conditional.enabled=false")))
                .contains("Put the table in a `metastore`");
    }

    /** From some write on, it fails every one. */
    public static final class Dying extends org.apache.hadoop.fs.s3a.S3AFileSystem {
        static final AtomicInteger LEFT = new AtomicInteger(Integer.MAX_VALUE);

        private static void pass(org.apache.hadoop.fs.Path path) throws IOException {
            if ((path.getName().equals("staged")
                            || LEFT.get() < 0
                            || !path.toString().contains(".weir/"))
                    && LEFT.decrementAndGet() < 0) {
                throw new IOException("An injected fault");
            }
        }

        @Override
        public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
            pass(path);
            return super.delete(path, recursive);
        }

        @Override
        public org.apache.hadoop.fs.s3a.impl.S3AMultipartUploaderBuilder createMultipartUploader(
                org.apache.hadoop.fs.Path path) throws IOException {
            pass(path);
            return super.createMultipartUploader(path);
        }

        @Override
        public FSDataOutputStream create(org.apache.hadoop.fs.Path path, boolean overwrite) throws IOException {
            pass(path);
            return super.create(path, overwrite);
        }
    }

    @Test
    @OnRequest
    void afterTheStoreFailsAtAnyStepTheNextRunLeavesEachRowOnce() throws IOException {
        String sink = "{type: write-file, path: 'S3/f', format: csv, partition-by: k, mode: replace-all}";
        String[] options = table.with("-Dfs.s3a.impl=" + Dying.class.getName(), "-Dfs.s3a.impl.disable.cache=true");
        workspace.run(copying("id,k|0,a|0,z", sink), table.with());
        int step = 0;
        for (boolean failed = true; failed; step++) {
            Dying.LEFT.set(step);
            workspace.attempt(copying("id,k|" + step + ",a|" + step + ",b" + step, sink), options);
            failed = Dying.LEFT.getAndSet(Integer.MAX_VALUE) < 0;
            // The run's process lives on, so its leases have to be taken from it.
            s3.keys(bucket).stream()
                    .filter(key -> key.endsWith(".lease"))
                    .forEach(key -> s3.client()
                            .deleteObject(delete -> delete.bucket(bucket).key(key)));
            assertThat(rowsOf("f").stream().map(row -> row.split(",")[0]))
                    .as("after step %d", step)
                    .hasSize(2)
                    .satisfies(ids -> assertThat(Set.copyOf(ids)).hasSize(1));
        }
        assertThat(step).isGreaterThan(6);
    }
}
