package dev.weir.cli;

import dev.weir.etl.run.RunIds;
import dev.weir.service.history.RunLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.log4j.FileAppender;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;

/** Keeps Hadoop's log lines off the user's screen. */
final class Logs {
    private static final int KEPT = 200;

    private Logs() {}

    static void silence() {
        System.setProperty("log4j.defaultInitOverride", "true");
        // Level is loaded before the reset, which turns on debug lines. Under `hadoop jar`, loading a class would write
        // such a line.
        Level off = Level.OFF;
        org.apache.log4j.Logger root = LogManager.getRootLogger();
        root.setLevel(off);
        LogManager.resetConfiguration();
        root.setLevel(off);
    }

    /** Sends the log to a run's own file, and removes the oldest of the others. */
    static Path open(Path home, String runId, UnaryOperator<String> hideSecrets) throws IOException {
        // A reset would turn debug lines on for a moment, while another thread may be loading Hadoop.
        LogManager.getRootLogger().setLevel(Level.OFF);
        LogManager.getRootLogger().removeAllAppenders();
        Path folder = Files.createDirectories(home.resolve("logs"));
        try (Stream<Path> files = Files.list(folder)) {
            for (Path old : files.filter(Logs::isOfRun)
                    .sorted(Comparator.reverseOrder())
                    .skip(KEPT - 1)
                    .toList()) {
                Files.deleteIfExists(old);
                Files.deleteIfExists(old.resolveSibling(old.getFileName() + ".1"));
            }
        }
        Path file = folder.resolve(runId + ".log");
        // The file is rolled over, since a stream's log would grow without end.
        org.apache.log4j.RollingFileAppender appender = new org.apache.log4j.RollingFileAppender();
        appender.setMaximumFileSize(50 << 20);
        return attach(appender, file, hideSecrets);
    }

    private static boolean isOfRun(Path log) {
        String name = log.getFileName().toString();
        return RunIds.runOf(FilenameUtils.removeExtension(name))
                .filter(run -> name.equals(run + ".log"))
                .isPresent();
    }

    /** Sends warnings and errors to a file that a command shares with its earlier uses, and that stays small. */
    static Path openShared(Path home, String command) throws IOException {
        FileAppender appender = new org.apache.log4j.RollingFileAppender();
        appender.setThreshold(Level.WARN);
        // A run's lines go to its own log, where its secrets are hidden.
        appender.addFilter(new org.apache.log4j.spi.Filter() {
            @Override
            public int decide(org.apache.log4j.spi.LoggingEvent event) {
                return org.apache.log4j.MDC.get(RunLog.CONTEXT) == null ? NEUTRAL : DENY;
            }
        });
        return attach(
                appender,
                Files.createDirectories(home.resolve("logs")).resolve(command + ".log"),
                UnaryOperator.identity());
    }

    private static Path attach(FileAppender appender, Path file, UnaryOperator<String> hideSecrets) throws IOException {
        appender.setLayout(new org.apache.log4j.EnhancedPatternLayout("%d{ISO8601} %-5p [%t] %c{1}: %m%n%throwable") {
            @Override
            public String format(org.apache.log4j.spi.LoggingEvent event) {
                return hideSecrets.apply(super.format(event));
            }
        });
        // These libraries log each file, each column and each client's settings, which would be most of the log.
        Stream.of("org.apache.parquet", "org.apache.orc", "org.apache.hadoop.io.compress", "org.apache.kafka")
                .forEach(name -> LogManager.getLogger(name).setLevel(Level.WARN));
        appender.setEncoding("UTF-8");
        appender.setFile(file.toString(), true, false, 0);
        LogManager.getRootLogger().addAppender(appender);
        LogManager.getRootLogger().setLevel(Level.INFO);
        // This class warns that each local job has no jar, although no local job needs one.
        LogManager.getLogger("org.apache.hadoop.mapreduce.JobResourceUploader").setLevel(Level.ERROR);
        return file;
    }
}
