package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Main;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The jars of this build, and Java processes that use them. */
public final class Jars {
    static final Path BUILD = Path.of(System.getProperty("weir.test.build"));
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Path CLI = builtIn("cli");

    static final Path WEIR = CLI.resolve("weir.jar");

    /** Options for a process that spends its short life loading classes. */
    static final String BRIEF =
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn128m -XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:-PrintWarnings";

    /** See {@link SlimDefaults}. */
    static final Path DEFAULTS = BUILD.resolve("defaults");

    private Jars() {}

    /** Another module's build folder, which lies in it as this module's does here. */
    static Path builtIn(String module) {
        return ROOT.resolve(module).resolve(Path.of("").toAbsolutePath().relativize(BUILD));
    }

    /** What {@code bin/weir} runs. */
    static List<String> launcher() throws IOException {
        return java(
                DEFAULTS
                        + File.pathSeparator
                        + WEIR
                        + File.pathSeparator
                        + Files.readString(CLI.resolve("hadoop.classpath")),
                Main.class.getName());
    }

    static List<String> java(String classPath, String mainClass) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(BRIEF.split(" ")));
        command.addAll(List.of("-cp", classPath, mainClass));
        return command;
    }

    /** Compiles a plugin against {@code weir.jar} alone and packs it, as its author would. */
    static Path plugin(String className, String source, Path folder) throws IOException {
        Path classes = Files.createDirectories(folder.resolve(className + "/META-INF/services"))
                .getParent()
                .getParent();
        String imports = Stream.of(
                        "java.util",
                        "java.nio.file",
                        "java.io",
                        "java.util.function",
                        "org.apache.hadoop.conf",
                        "dev.weir.api",
                        "dev.weir.api.codec",
                        "dev.weir.api.keyed",
                        "dev.weir.api.value",
                        "dev.weir.values.batch",
                        "dev.weir.api.io",
                        "dev.weir.api.event",
                        "dev.weir.api.plugin",
                        "dev.weir.api.schema")
                .map(name -> "import " + name + ".*;")
                .collect(Collectors.joining());
        Path file = Files.writeString(
                classes.resolve(className + ".java"), imports + "import dev.weir.api.io.FileSystems;" + source);
        Files.writeString(
                classes.resolve("META-INF/services/dev.weir.api.plugin."
                        + (source.contains("implements FunctionPlugin") ? "FunctionPlugin" : "Plugin")),
                className);
        Path jar = folder.resolve(className + ".jar");
        assertThat(tool(
                        "javac",
                        "-cp",
                        WEIR + File.pathSeparator + String.join(File.pathSeparator, hadoop()),
                        file.toString()))
                .isZero();
        assertThat(tool("jar", "cf", jar.toString(), "-C", classes.toString(), "."))
                .isZero();
        return jar;
    }

    private static int tool(String name, String... arguments) {
        return java.util.spi.ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments);
    }

    /** What a cluster has: the jars of this module's class path that Hadoop brings, and none that Weir or the tests do. */
    static List<String> hadoop() throws IOException {
        Pattern foreign = Pattern.compile(
                "weir-|iceberg|delta-|libthrift|libfb303|hadoop-aws|httpclient5|httpcore5|caffeine|Roaring|commons-lang-2|kafka|scala|amqp|pmml|tribuo|olcut|liblinear|spray|picocli|snakeyaml-engine|jspecify|hbase|sqlite|undertow|xnio|wildfly|jboss|opentelemetry|openlineage|parquet|orc-|hive-|postgresql|mariadb|mysql|^h2-|grok|joni|zstd|aircompressor|micrometer|prometheus|java-diff|greenmail|duckdb|tpch|archunit|assertj|junit|mockito|byte-buddy|mrunit|powermock|minikdc|kerb-simplekdc|jazzer|json-schema|itu-|dataformat-yaml|snakeyaml");
        return Stream.of(Files.readString(BUILD.resolve("test.classpath")).split(File.pathSeparator))
                .filter(jar -> jar.endsWith(".jar")
                        && !jar.contains("/software/amazon/")
                        && !foreign.matcher(Path.of(jar).getFileName().toString())
                                .find())
                .map(jar -> {
                    Path own = BUILD.resolve("hadoop-libraries")
                            .resolve(Path.of(jar).getFileName().toString().replaceFirst("-[0-9.]+\\.jar$", ".jar"));
                    return Files.exists(own) ? own.toString() : jar;
                })
                .toList();
    }

    /** Waits for {@code weir serve} to say where it is. */
    public static String addressOf(Process server) throws IOException {
        String line = server.inputReader().readLine();
        assertThat(line).startsWith("Weir is at ");
        return line.replaceAll("Weir is at |/$", "");
    }
}
