package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;

/** Real HDFS and YARN on loopback, whose containers have only Hadoop's jars. One serves all the tests, and ends with them. */
public final class Cluster {
    static final String SKIP_UNPACKING = "HADOOP_CLIENT_SKIP_UNJAR";

    private static Cluster shared;

    private final MiniDFSCluster hdfs;
    private final Path settings;

    public static synchronized Cluster shared() {
        try {
            shared = shared == null
                    ? new Cluster(
                            Files.createTempDirectory(Files.createDirectories(Jars.BUILD.resolve("cluster")), "run"),
                            new Configuration())
                    : shared;
            return shared;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Cluster(Path folder, Configuration given) throws IOException {
        System.setProperty("test.build.data", folder.toString());
        Configuration configuration = new Configuration(given);
        configuration.set(
                MiniDFSCluster.HDFS_MINIDFS_BASEDIR, folder.resolve("hdfs").toString());
        hdfs = new MiniDFSCluster.Builder(configuration).build();
        Map.of(
                        "yarn.nodemanager.disk-health-checker.enable",
                        "false",
                        "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms",
                        "100",
                        "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms",
                        "100",
                        "yarn.minicluster.yarn.nodemanager.resource.memory-mb",
                        "8192",
                        "yarn.scheduler.capacity.maximum-am-resource-percent",
                        "0.8",
                        "yarn.nodemanager.container-monitor.enabled",
                        "false",
                        "yarn.resourcemanager.hostname",
                        "localhost",
                        "yarn.nodemanager.hostname",
                        "localhost",
                        "yarn.app.mapreduce.am.staging-dir",
                        "/staging")
                .forEach(configuration::set);
        // The node manager would wait for these for 15 seconds when it stops.
        configuration.setInt("yarn.nodemanager.log.retain-seconds", 0);
        configuration.setInt("yarn.nodemanager.process-kill-wait.ms", 500);
        MiniMRYarnCluster yarn = new MiniMRYarnCluster("weir", 1);
        yarn.init(configuration);
        yarn.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            yarn.stop();
            hdfs.shutdown();
            org.apache.commons.io.FileUtils.deleteQuietly(folder.toFile());
        }));

        // With these two, the cluster's own class path stays out of its containers.
        Configuration client = new Configuration(yarn.getConfig());
        client.setBoolean("yarn.is.minicluster", false);
        client.unset("fs.file.impl");
        client.set("mapreduce.application.classpath", Jars.DEFAULTS + "," + String.join(",", Jars.hadoop()));
        client.set("yarn.app.mapreduce.am.command-opts", "-Xmx512m " + Jars.BRIEF);
        client.set("mapreduce.map.java.opts", "-Xmx700m " + Jars.BRIEF);
        client.set("mapreduce.reduce.java.opts", "-Xmx700m " + Jars.BRIEF);
        settings = folder.resolve("cluster.xml");
        try (OutputStream out = Files.newOutputStream(settings)) {
            client.writeXml(out);
        }
    }

    public FileSystem hdfs() throws IOException {
        return hdfs.getFileSystem();
    }

    void write(String path, String text) throws IOException {
        try (OutputStream out = hdfs().create(new org.apache.hadoop.fs.Path(path))) {
            out.write(text.getBytes(UTF_8));
        }
    }

    String read(String path) throws IOException {
        try (InputStream in = hdfs().open(new org.apache.hadoop.fs.Path(path))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** What a client of the cluster is given. */
    public Configuration client() {
        Configuration client = new Configuration();
        client.addResource(new org.apache.hadoop.fs.Path(settings.toUri()));
        client.unset("fs.file.impl");
        return client;
    }

    /** What runs {@code weir.jar} as {@code hadoop jar} does. */
    ProcessBuilder command(Path folder, List<String> arguments) throws IOException {
        List<String> command =
                Jars.java(String.join(File.pathSeparator, Jars.hadoop()), "org.apache.hadoop.util.RunJar");
        command.addAll(List.of(Jars.WEIR.toString(), "-conf", settings.toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("stdout").toFile())
                .redirectError(folder.resolve("stderr").toFile());
        builder.environment().put("WEIR_HOME", folder.resolve("home").toString());
        // ReleaseTest lets it unpack the jar, which takes seconds.
        builder.environment().put(SKIP_UNPACKING, "true");
        return builder;
    }

    public Workspace.Result hadoopJar(Path folder, List<String> arguments) throws IOException, InterruptedException {
        Process process = command(folder, arguments).start();
        try {
            assertThat(process.waitFor(6, TimeUnit.MINUTES))
                    .as("the command ends")
                    .isTrue();
            return new Workspace.Result(
                    process.exitValue(),
                    Files.readString(folder.resolve("stdout")),
                    Files.readString(folder.resolve("stderr")));
        } finally {
            process.destroyForcibly();
        }
    }
}
