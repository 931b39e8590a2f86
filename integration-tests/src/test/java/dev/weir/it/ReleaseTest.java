package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.weir.fixtures.Workspace;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked far from the checkout, and a plugin that is made and built with it. */
class ReleaseTest {
    @TempDir
    static Path folder;

    private static Path release;

    @BeforeAll
    static void unpack() throws Exception {
        Path target = Files.createDirectories(folder.resolve("a place with spaces"));
        try (Stream<Path> files = Files.list(Jars.builtIn("release"))) {
            run(
                    target,
                    Map.of(),
                    "tar",
                    "xzf",
                    files.filter(file -> file.toString().endsWith(".tar.gz"))
                            .findFirst()
                            .orElseThrow()
                            .toString());
        }
        try (Stream<Path> files = Files.list(target)) {
            release = files.findFirst().orElseThrow();
        }
    }

    private static String run(Path directory, Map<String, String> environment, String... command) throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "WEIR_HOME",
                        folder.resolve("its home").toString(),
                        "XDG_CACHE_HOME",
                        folder.resolve("its cache").toString()));
        builder.environment().putAll(environment);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private static String weir() {
        return release.resolve("bin/weir").toString();
    }

    private static void assertTheExampleRuns(Map<String, String> environment, String... command) throws Exception {
        Path out = Files.createTempDirectory(folder, "out");
        assertThat(run(
                        release,
                        environment,
                        Stream.concat(Stream.of(command), Stream.of("run", "examples/rides.yaml", "-p", "out=" + out))
                                .toArray(String[]::new)))
                .contains("Succeeded")
                .doesNotContain("WARNING", "could not", "not in the");
        assertThat(out.resolve("districts.csv")).content().contains("Centre,272,88,28,1170.68");
    }

    @Test
    void itRunsTheExample() throws Exception {
        assertTheExampleRuns(Map.of(), weir());
    }

    @Test
    void itRunsOnJava25WithNowhereToKeepItsCache() throws Exception {
        Optional<File> java = Stream.of(Objects.requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0]))
                .filter(home -> home.getName().contains("-25-"))
                .findFirst();
        Assumptions.assumeTrue(java.isPresent(), "Java 25 is not installed");
        assertTheExampleRuns(
                Map.of(
                        "JAVA_HOME",
                        java.orElseThrow().toString(),
                        "XDG_CACHE_HOME",
                        release.resolve("README.md").toString()),
                weir());
    }

    @Test
    void itsJarRunsUnderRunJarOnTheOlderHadoop() throws Exception {
        String hadoop = Files.readString(Path.of("older-hadoop/target/hadoop.classpath"));
        assertThat(hadoop).contains("hadoop-common-3.4.3");
        List<String> command = Jars.java(hadoop, "org.apache.hadoop.util.RunJar");
        command.add(release.resolve("lib/weir.jar").toString());
        assertTheExampleRuns(Map.of(), command.toArray(String[]::new));
    }

    @Test
    void bashCompletesItsCommands() throws Exception {
        assertThat(
                        run(
                                release,
                                Map.of(),
                                "bash",
                                "-c",
                                "source share/weir.bash; COMP_WORDS=(weir run --res); COMP_CWORD=2; COMP_LINE='weir run --res'; _complete_weir; echo \"${COMPREPLY[@]}\""))
                .endsWith("--resume\n");
    }

    @Test
    void itsSchemaTakesTheExamplesAndNoSlip() throws Exception {
        JsonSchema schema = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
                .getSchema(Files.readString(release.resolve("share/pipeline.schema.json")));
        try (Stream<Path> examples = Files.list(release.resolve("examples"))) {
            for (Path example :
                    examples.filter(file -> file.toString().endsWith(".yaml")).toList()) {
                assertThat(schema.validate(Files.readString(example), InputFormat.YAML))
                        .as("%s", example)
                        .isEmpty();
            }
        }
        assertThat(schema.validate("stages: [{type: filter, were: a}]", InputFormat.YAML)
                        .toString())
                .contains("'were'", "'where'");
    }

    @Test
    void everyBundledLibraryIsListedWithALicenceThatMayBeBundled() throws Exception {
        List<String> listed = Files.readAllLines(release.resolve("licences/java.txt")).stream()
                .filter(line -> line.strip().startsWith("("))
                .toList();
        assertThat(listed)
                .anyMatch(line -> line.contains("info.picocli"))
                .anyMatch(line -> line.contains("hadoop-common"))
                .anyMatch(line -> line.contains("mrunit"));
        // One of a library's licences has to allow it. "AL" is RabbitMQ's name for the Apache License.
        String allowed = "apache|al 2\\.0|0?bsd|mit|eclipse|epl|edl|cddl|public domain|cc0|bouncy|go license";
        assertThat(listed)
                .filteredOn(line -> !line.matches("(?i).*\\([^)]*\\b(" + allowed + ")\\b.*\\).*\\(.+:.+:.+\\)"))
                .isEmpty();
    }

    @Test
    void aNewPluginPassesItsTestsAndRunsOnYarnWithAGuavaThatHadoopsWouldBreak() throws Exception {
        run(folder, Map.of(), weir(), "plugin", "new", "shout");
        Path project = folder.resolve("shout");
        Path source = project.resolve("src/main/java/example/ShoutPlugin.java");
        // Guava has not had this method since version 21.
        Files.writeString(
                source,
                Files.readString(source)
                        .replace(
                                "value.toString().toUpperCase(Locale.ROOT)",
                                "com.google.common.base.Objects.toStringHelper(value.toString().toUpperCase(Locale.ROOT)).toString().replace(\"{}\", \"\")"));
        Files.writeString(
                project.resolve("pom.xml"),
                Files.readString(project.resolve("pom.xml"))
                        .replace(
                                "<dependencies>",
                                "<dependencies><dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId><version>20.0</version></dependency>"));
        assertThat(Jars.hadoop()).anyMatch(jar -> jar.matches(".*/guava-[23][0-9].*"));
        assertThat(run(
                        project,
                        Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1"),
                        System.getProperty("weir.test.maven") + "/bin/mvn",
                        "--offline",
                        "--batch-mode",
                        "-Dmaven.repo.local=" + System.getProperty("weir.test.repository"),
                        "-DargLine=-XX:TieredStopAtLevel=1",
                        "package"))
                .contains("Tests run: 6, Failures: 0, Errors: 0, Skipped: 0");

        Cluster cluster = Cluster.shared();
        cluster.write("/shout/in.csv", "name\nann\n");
        assertThat(cluster.hadoopJar(
                                folder,
                                List.of(
                                        "plugin",
                                        "upload",
                                        project.resolve("target/shout-0.1.0.jar")
                                                .toString()))
                        .out())
                .contains("Uploaded shout 0.1.0, with shout");
        Path pipeline = Files.writeString(
                folder.resolve("shout.yaml"),
                "stages: [{type: read-file, path: /shout/in.csv}, {type: shout, field: name}, {type: write-file, path: /shout/out.csv}]");
        Workspace.Result result = cluster.hadoopJar(folder, List.of("run", pipeline.toString()));
        assertThat(result.err()).contains("Job 1 of 1 is job_");
        assertThat(cluster.read("/shout/out.csv")).as(result.err()).isEqualTo("name,loud\nann,ANN\n");
    }
}
