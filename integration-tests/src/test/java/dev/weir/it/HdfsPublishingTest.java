package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.client.CreateEncryptionZoneFlag;
import org.apache.hadoop.hdfs.client.HdfsAdmin;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Publishing on a real HDFS keeps what its administrator has set on a folder. The jobs run in this process. */
class HdfsPublishingTest {
    private static final String CODING = "XOR-2-1-1024k";

    @TempDir
    static java.nio.file.Path folder;

    private static MiniDFSCluster cluster;
    private static DistributedFileSystem hdfs;
    private static Workspace workspace;

    @BeforeAll
    static void start() throws Exception {
        Configuration configuration = new Configuration();
        configuration.set(
                MiniDFSCluster.HDFS_MINIDFS_BASEDIR, folder.resolve("hdfs").toString());
        configuration.set("hadoop.security.key.provider.path", "jceks://file" + folder.resolve("keys.jks"));
        configuration.setBoolean("dfs.namenode.redundancy.considerLoad", false);
        cluster = new MiniDFSCluster.Builder(configuration).numDataNodes(3).build();
        hdfs = cluster.getFileSystem();
        KeyProvider keys = cluster.getNamesystem().getProvider();
        keys.createKey("key", KeyProvider.options(configuration));
        keys.flush();
        hdfs.enableErasureCodingPolicy(CODING);
        workspace = Commands.workspace(folder);
    }

    @AfterAll
    static void stop() {
        cluster.shutdown();
    }

    private static Workspace.Result write(String rows, Path path, String properties, String... options)
            throws IOException {
        workspace.write("in.csv", "k,v\n" + rows.replace(' ', '\n') + "\n");
        return workspace.attempt(
                "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, format: csv, path: '%s', %s}]"
                        .formatted(hdfs.makeQualified(path), properties),
                options);
    }

    @Test
    void manyFilesAreListedAndLocatedWithoutACallForEach() throws IOException {
        List<InputFile> files = new ArrayList<>();
        for (int number = 0; number < 120; number++) {
            Path file = new Path("/many/day=" + number % 4 + "/" + number + ".csv");
            DFSTestUtil.writeFile(hdfs, file, "n\n" + number + "\n");
            files.add(InputFile.of(hdfs.getFileStatus(file)));
        }
        String pipeline = "stages: [{type: read-file, path: '" + hdfs.makeQualified(new Path("/many"))
                + "'}, {type: write-file, path: ~/many.csv}]";
        long before = callsToTheNameNode();

        assertThat(workspace
                        .weir("validate", workspace.pipeline(pipeline).toString())
                        .status())
                .isZero();
        Map<InputFile, BlockLocation[]> blocks = FileSplit.locate(files, hdfs.getConf());

        assertThat(callsToTheNameNode() - before).isBetween(8L, 119L);
        assertThat(blocks).containsOnlyKeys(files);
        assertThat(blocks.get(files.get(0))[0].getHosts()).hasSize(3);
        workspace.run(pipeline);
        assertThat(workspace.lines("many.csv")).hasSize(121);
    }

    private static long callsToTheNameNode() {
        return Stream.of(
                        "op_list_status", "op_list_located_status", "op_get_file_status", "op_get_file_block_locations")
                .mapToLong(org.apache.hadoop.fs.GlobalStorageStatistics.INSTANCE.get("DFSOpsCountStatistics")::getLong)
                .sum();
    }

    private static void publish(String rows, Path path, String properties, String... options) throws IOException {
        Workspace.Result result = write(rows, path, properties, options);
        assertThat(result.status()).as(result.err()).isZero();
    }

    private static List<String> values(Path path) throws IOException {
        workspace.run(
                "stages: [{type: read-file, path: '%s'}, {type: select, fields: [v]}, {type: write-file, path: ~/v.txt, mode: replace}]"
                        .formatted(hdfs.makeQualified(path)));
        return workspace.lines("v.txt").stream().sorted().toList();
    }

    private static List<FileStatus> parts(Path path) throws IOException {
        List<FileStatus> parts = new ArrayList<>();
        for (FileStatus file : hdfs.listStatus(path, each -> !each.getName().matches("[._].*"))) {
            parts.addAll(file.isDirectory() ? parts(file.getPath()) : List.of(file));
        }
        return parts;
    }

    private static Path zone(String name) throws IOException {
        Path zone = new Path(name);
        hdfs.mkdirs(zone);
        new HdfsAdmin(hdfs.getUri(), hdfs.getConf())
                .createEncryptionZone(zone, "key", EnumSet.of(CreateEncryptionZoneFlag.PROVISION_TRASH));
        return zone;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replace            | ''                  | c d
            append             | ''                  | a b c d
            replace-all        | ', partition-by: k' | c d
            replace-partitions | ', partition-by: k' | a c d
            """)
    void theRootOfAnEncryptionZoneStaysOneAndHoldsNoPlainText(String mode, String more, String expected)
            throws IOException {
        Path zone = zone("/zone-" + mode);
        publish("1,a 2,b", zone, "mode: " + mode + more);
        publish("2,c 3,d", zone, "mode: " + mode + more);

        assertThat(values(zone)).containsExactly(expected.split(" "));
        assertThat(hdfs.getEZForPath(zone).getPath()).isEqualTo(zone.toString());
        assertThat(parts(zone)).isNotEmpty().allMatch(FileStatus::isEncrypted);
        assertThat(hdfs.listStatus(zone, each -> each.getName().matches("[._].*")))
                .extracting(file -> file.getPath().getName())
                .containsExactly(".Trash", "_SUCCESS");
    }

    @Test
    void aPartitionThatIsAZoneOfItsOwnIsRefused() throws IOException {
        Path table = zone("/mixed/k=1").getParent();
        hdfs.delete(new Path("/mixed/k=1/.Trash"), true);
        for (String mode : List.of("append", "replace-partitions", "replace-all")) {
            assertThat(write("1,a", table, "partition-by: k, mode: " + mode).err())
                    .contains("encryption zone of its own", "Nothing was written");
        }
        publish("2,b", table, "partition-by: k, mode: replace-all");

        assertThat(hdfs.getEZForPath(new Path("/mixed/k=1"))).isNotNull();
        assertThat(values(table)).containsExactly("b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "append", "replace-partitions, partition-by: k"})
    void newFilesHaveTheFoldersErasureCodingAndStoragePolicy(String mode) throws IOException {
        Path path = new Path("/coded-" + mode.length());
        hdfs.mkdirs(path);
        hdfs.setErasureCodingPolicy(path, CODING);
        hdfs.setStoragePolicy(path, "ALL_SSD");
        publish("1,a", path, "mode: " + mode);

        assertThat(hdfs.getErasureCodingPolicy(path).getName()).isEqualTo(CODING);
        assertThat(hdfs.getStoragePolicy(path).getName()).isEqualTo("ALL_SSD");
        assertThat(parts(path)).isNotEmpty().allMatch(FileStatus::isErasureCoded);
        assertThat(values(path)).containsExactly("a");
    }

    @Test
    void aFileKeepsItsStoragePolicy() throws IOException {
        Path path = new Path("/one.csv");
        publish("1,a", path, "mode: replace");
        hdfs.setStoragePolicy(path, "WARM");
        publish("1,b", path, "mode: replace");

        assertThat(hdfs.getStoragePolicy(path).getName()).isEqualTo("WARM");
    }

    @Test
    void quotasAndSnapshotsStayAndAFullFolderIsRefusedBeforeAnythingChanges() throws IOException {
        Path path = new Path("/limited");
        Path partition = new Path(path, "k=1");
        publish("1,a 2,b", path, "partition-by: k, mode: replace-all");
        hdfs.setQuota(path, 6, HdfsConstants.QUOTA_DONT_SET);
        hdfs.setQuota(partition, 2, 1L << 40);
        publish("1,c 3,d", path, "partition-by: k, mode: replace-all");
        publish("1,e", path, "partition-by: k, mode: replace-partitions");

        assertThat(write("3,x", path, "partition-by: k, mode: append").err())
                .contains("quota of 6 names", "Nothing was written");
        assertThat(write("1,x 2,x 3,x", path, "partition-by: k, mode: replace-all")
                        .err())
                .contains("quota of 6 names");
        assertThat(values(path)).containsExactly("d", "e");
        assertThat(hdfs.getQuotaUsage(path).getQuota()).isEqualTo(6);
        assertThat(hdfs.getQuotaUsage(partition).getSpaceQuota()).isEqualTo(1L << 40);

        Path saved = new Path("/saved");
        publish("1,a", saved, "mode: replace");
        hdfs.allowSnapshot(saved);
        hdfs.createSnapshot(saved, "monday");
        publish("1,b", saved, "mode: replace");
        assertThat(values(saved)).containsExactly("b");
        assertThat(values(new Path(saved, ".snapshot/monday"))).containsExactly("a");
    }

    /** The run had moved the first partition's old file aside and its new one in. */
    @Test
    void replacingFileByFileIsFinishedAfterACrash() throws IOException {
        Path zone = zone("/cut-short");
        publish("1,a 2,b", zone, "partition-by: k, mode: replace-all");
        hdfs.delete(parts(zone).get(0).getPath(), false);
        String dead = zone + "/.cut-short.weir/dead/";
        for (Map.Entry<String, String> file : Map.of(
                        zone + "/k=1/part-00000-dead.csv", "v\nc\n",
                        dead + "staged/k=3/part-00000-dead.csv", "v\nd\n",
                        dead + "staged/_SUCCESS", "",
                        dead + "keep-folders", "REPLACE_ALL",
                        dead + "journal", "weir journal 1\nREPLACE_ALL " + hdfs.makeQualified(zone) + "\n")
                .entrySet()) {
            try (OutputStream out = hdfs.create(new Path(file.getKey()))) {
                out.write(file.getValue().getBytes(UTF_8));
            }
        }

        assertThat(values(zone)).containsExactly("c", "d");
    }

    @Test
    void aTrashThatCannotBeWrittenBlocksNothing() throws IOException {
        Path path = new Path("/untrashed");
        hdfs.mkdirs(hdfs.getHomeDirectory());
        hdfs.setQuota(hdfs.getHomeDirectory(), 1, HdfsConstants.QUOTA_DONT_SET);
        for (String value : List.of("a", "b", "c")) {
            publish("1," + value, path, "mode: replace", "-D", "fs.trash.interval=60");
        }

        assertThat(write("1,d", path, "mode: replace", "-D", "fs.trash.interval=60")
                        .err())
                .contains("to the trash", ".untrashed.weir-replaced");
        assertThat(values(path)).containsExactly("d");
        assertThat(values(new Path("/.untrashed.weir-replaced"))).containsExactly("c");
    }
}
