package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.etl.job.InlineJobs;
import dev.weir.etl.job.NioLocalFileSystem;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.text.PipelineText;
import dev.weir.fixtures.Workspace;
import dev.weir.service.Service;
import dev.weir.store.Store;
import dev.weir.store.Table;
import dev.weir.store.TableSpec;
import dev.weir.testkit.MrUnitJobs;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Fails each operation on a file or on the store's tables in turn, from the start of publishing and then from the start of
 * recovery. A seed picks one operation in eight, or in 24 with tables, and says whether that one alone fails or the process dies there.
 * With {@code -Dweir.test.thorough} both happen at every operation.
 */
class InjectedFaultsTest {
    private static final Fuse FUSE = new Fuse();

    private static final String JOB = "the job has run";

    @TempDir
    Path folder;

    private static final class Death extends Error {
        private static final long serialVersionUID = 1;
    }

    /** Counts the operations from the first that names some text, until a job is planned after that. */
    private static final class Fuse {
        private String from = "never";
        private int left;
        private boolean dies;
        private boolean blown;

        synchronized void set(String start, int operation, boolean forGood) {
            from = start;
            left = operation;
            dies = forGood;
            blown = false;
        }

        synchronized boolean reset() {
            boolean was = blown;
            set("never", 0, false);
            return was;
        }

        synchronized void see(Object subject) {
            from = subject.toString().contains(from) ? "" : from;
        }

        synchronized void pass(Object subject) throws IOException {
            see(subject);
            from = !blown && from.isEmpty() && subject.toString().endsWith("/splits") ? "never" : from;
            if (from.isEmpty() && (left-- == 0 || (blown && dies))) {
                blown = true;
                if (dies && subject instanceof org.apache.hadoop.fs.Path) {
                    throw new Death();
                }
                throw new IOException("An injected fault");
            }
        }
    }

    /** Every move looks first, so this also stands for a fault between any two moves. */
    public static final class Faulty extends FilterFileSystem {
        public Faulty() {
            super(new NioLocalFileSystem().getRawFileSystem());
        }

        @Override
        public boolean exists(org.apache.hadoop.fs.Path path) throws IOException {
            FUSE.pass(path);
            return super.exists(path);
        }

        @Override
        public FileStatus[] listStatus(org.apache.hadoop.fs.Path path) throws IOException {
            FUSE.pass(path);
            return super.listStatus(path);
        }

        @Override
        public FSDataInputStream open(org.apache.hadoop.fs.Path path, int buffer) throws IOException {
            FUSE.pass(path);
            return super.open(path, buffer);
        }

        @Override
        public FSDataOutputStream create(
                org.apache.hadoop.fs.Path path,
                FsPermission permission,
                boolean overwrite,
                int buffer,
                short replicas,
                long block,
                Progressable progress)
                throws IOException {
            FUSE.pass(path);
            return super.create(path, permission, overwrite, buffer, replicas, block, progress);
        }

        @Override
        public boolean mkdirs(org.apache.hadoop.fs.Path path) throws IOException {
            FUSE.pass(path);
            return super.mkdirs(path);
        }

        @Override
        public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
            FUSE.pass(path);
            return super.delete(path, recursive);
        }
    }

    private record FaultyStore(Store real) implements Store {
        @Override
        public List<Table> open(List<TableSpec> specs, Configuration configuration) throws IOException {
            return real.open(specs, configuration).stream()
                    .map(table -> (Table) Proxy.newProxyInstance(
                            Table.class.getClassLoader(), new Class<?>[] {Table.class}, (proxy, method, arguments) -> {
                                if (!method.getName().equals("close")) {
                                    FUSE.pass(method.getName());
                                }
                                return method.invoke(table, arguments);
                            }))
                    .toList();
        }

        @Override
        public String address() {
            return real.address();
        }

        @Override
        public boolean isShared() {
            return false;
        }
    }

    private static Service service(Workspace workspace) {
        Configuration configuration = new Configuration();
        configuration.setClass("fs.file.impl", Faulty.class, FileSystem.class);
        configuration.setBoolean("fs.file.impl.disable.cache", true);
        configuration.setClass(InlineJobs.KEY, MrUnitJobs.class, InlineJobs.class);
        configuration.set(Resources.SCRATCH, "file:" + workspace.home().resolve("scratch"));
        return new Service(configuration, workspace.home(), new FaultyStore(Store.of(configuration, workspace.home())));
    }

    /** Gives the report, unless the process died. Its leases are then made those of a host that has been silent for an hour. */
    private static Optional<RunReport> run(
            Service service, Workspace workspace, String pipeline, Map<String, String> parameters) throws Exception {
        try {
            return Optional.of(service.commandRuns(new RunListener() {
                        @Override
                        public void progress(List<JobProgress> jobs) {
                            FUSE.see(JOB);
                        }
                    })
                    .ofFile(
                            "default",
                            PipelineText.read(workspace.pipeline(pipeline)),
                            parameters,
                            RunOptions.of(parameters, false),
                            "")
                    .execute());
        } catch (IOException e) {
            assertThat(e).hasCauseInstanceOf(Death.class);
            return Optional.empty();
        } finally {

            try (Stream<Path> files = Files.walk(workspace.home().getParent())) {
                for (Path lease : files.filter(file -> file.toString().matches(".*\\.lease(\\.draft)?"))
                        .toList()) {
                    Files.writeString(lease, Files.readString(lease).replaceFirst("\n.*", "\nelsewhere"));
                    Files.setLastModifiedTime(lease, FileTime.from(Instant.now().minusSeconds(3600)));
                }
            }
        }
    }

    private static Optional<RunReport> run(Service service, Ledger ledger) throws Exception {
        return run(service, ledger.workspace(), ledger.pipeline(), Map.of());
    }

    /** Has a run die at its first operation on a file with this in its name. */
    static void dieAt(String name, Workspace workspace, String pipeline, Map<String, String> parameters)
            throws Exception {
        try (Service service = service(workspace)) {
            FUSE.set(name, 0, true);
            assertThat(run(service, workspace, pipeline, parameters)).isEmpty();
        } finally {
            FUSE.reset();
        }
    }

    /** @param crash where the run before it dies, if it is a recovery that is to fail */
    @ParameterizedTest(name = "{0}, in the recovery from a crash at \"{1}\"")
    @CsvSource({
        "PARTITIONS, ''",
        "DATABASE, ''",
        "DATABASE_AND_TABLES, ''",
        "PARTITIONS, old-partitions",
        "DATABASE, APPLIED",
        "DATABASE_AND_TABLES, COMMITTED-sink"
    })
    void afterAFaultAtAnyOperationTheNextRunHasEachRowOnce(Ledger.Outputs outputs, String crash) throws Exception {
        Ledger ledger = new Ledger(Commands.workspace(folder), outputs);
        Random random = new Random(9);
        boolean thorough = Boolean.getBoolean("weir.test.thorough");
        int step = outputs == Ledger.Outputs.DATABASE_AND_TABLES ? 24 : 8;
        int faults = 0;
        try (Service service = service(ledger.workspace())) {
            for (boolean blown = true; blown; faults++) {
                for (String output : List.of("all", "parted", "source.db", "copy.db", "mark", "appended", "merged")) {
                    FileUtils.deleteQuietly(ledger.workspace().path(output).toFile());
                }
                // An earlier run's output, to be kept and replaced.
                ledger.add(1);
                ledger.workspace().write("all/_SUCCESS", "");
                ledger.workspace().write("parted/k=0/part-00000-old.jsonl", "{\"id\":-1}\n");
                if (!crash.isEmpty()) {
                    FUSE.set(crash, 0, true);
                    assertThat(run(service, ledger)).isEmpty();
                }
                int operation = thorough ? faults / 2 : faults * step + random.nextInt(step);
                boolean dies = thorough ? faults % 2 == 0 : random.nextBoolean();
                FUSE.set(crash.isEmpty() ? JOB : "", operation, dies);
                Optional<RunReport> report = run(service, ledger);
                blown = FUSE.reset();
                String after = "after " + (dies ? "dying" : "failing") + " at operation " + operation + ", "
                        + report.map(RunReport::failure);
                if (crash.isEmpty()
                        && report.filter(each -> each.failure().contains("Nothing was written"))
                                .isPresent()) {
                    assertThat(ledger.published()).as(after).isZero();
                }
                assertThat(run(service, ledger).orElseThrow().failure())
                        .as(after)
                        .isEmpty();
                ledger.assertWhole(after);
            }
        } finally {
            FUSE.reset();
        }
        assertThat(faults).isGreaterThan(10);
        Files.writeString(Jars.BUILD.resolve("faults-" + outputs + "-" + crash + ".txt"), faults - 1 + "\n");
    }
}
