package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.api.io.Connects;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.etl.config.Durations;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.LocalFiles;
import dev.weir.etl.validate.PlainSecrets;
import dev.weir.etl.validate.Validator;
import dev.weir.lake.emr.EmrSettings;
import dev.weir.lake.emr.EmrStep;
import dev.weir.service.apps.Templates;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Puts the jar and a pipeline on S3, runs them as a step on EMR, and shows the run's report. */
record EmrRun(Environment environment, EmrSettings settings, boolean json) {
    /** Matches the properties that are not sent to the cluster. The cluster reaches S3 by its own role, and no key is ever copied there. */
    private static final Pattern STAYS_HERE =
            Pattern.compile("(?i)(weir\\.emr\\.|fs\\.s3a\\.|[^=]*(password|secret|token)[^=]*=).*", Pattern.DOTALL);

    /** Gives the exit status. */
    int execute(PipelineText text, Map<String, String> given, RunOptions options, String resumed) throws IOException {
        Console console = environment.console();
        Configuration configuration = environment.configuration();
        Validator validator = environment.validator(given);
        // The cluster cannot look the namespace's parameters up.
        Map<String, String> parameters = new LinkedHashMap<>(given);
        Templates.defaults(text)
                .keySet()
                .forEach(name -> parameters.computeIfAbsent(
                        name, absent -> validator.configuration().getRaw(Parameters.DEFAULT_PREFIX + name)));
        Problems problems = new Problems(text);
        Optional<PipelineFile> read =
                PipelineFile.read(Parameters.withTime(parameters, Instant.now()), configuration, problems);
        PipelineFile file = read.orElseThrow(() -> new UserException(problems.show(Problems.Severity.TYPE)));
        if (PlainSecrets.of(text, validator.plugins())
                .filter(plain -> !plain.removed().text().equals(text.text()))
                .isPresent()) {
            throw new UserException(
                    text.name()
                            + " spells out a password, and will not be copied to S3. Give it as ${secret:NAME}, from a credential provider of the cluster.");
        }
        String id = RunIds.at(Instant.now());
        Path folder = new Path(settings.folder(), "runs/" + id);
        FileSystem system = FileSystems.of(folder, configuration);
        try (EmrStep step = new EmrStep(
                settings,
                "weir " + StringUtils.truncate(file.name(), 200) + " " + id,
                Durations.of(configuration, EmrSettings.PREFIX + "poll", Duration.ofSeconds(15)),
                console::message)) {
            Path jar = upload(ownJar(), folder, ".jar").getValue();
            FileSystems.writeWhole(
                    new Path(folder, EmrBundle.FILE),
                    EmrBundle.JSON.writeValueAsString(
                            bundle(text, file, validator, parameters, options, resumed, folder)),
                    system);
            CountDownLatch ended = new CountDownLatch(1);
            ForegroundRun.stopAtExit(step::stop, ended, console);
            try {
                EmrStep.End end = step.run(jar, List.of("emr-step", folder.toString()));
                return show(FileSystems.readWhole(new Path(folder, EmrBundle.REPORT), system), end);
            } finally {
                ended.countDown();
            }
        } catch (UserException e) {
            if (e.isLack()) {
                // What EMR refuses is a failure of the run, and no mistake in the command.
                throw new IOException(e.reason(), e);
            }
            throw e;
        }
    }

    private int show(Optional<String> written, EmrStep.End end) throws IOException {
        Console console = environment.console();
        if (written.isEmpty()) {
            console.message(("The step ended and left no report. " + end.reason()).strip());
            return Main.FAILED;
        }
        EmrBundle.Report report = EmrBundle.JSON.readValue(written.get(), EmrBundle.Report.class);
        if (json) {
            console.out().println(report.json());
        } else if (report.status() == 0) {
            console.result(report.shown());
        }
        if (report.status() != 0) {
            console.message(report.failure());
        }
        return report.status();
    }

    private static java.nio.file.Path ownJar() {
        java.nio.file.Path jar = java.nio.file.Path.of(URI.create(
                Main.class.getProtectionDomain().getCodeSource().getLocation().toString()));
        if (!Files.isRegularFile(jar)) {
            throw new UserException("--on emr needs Weir to run from weir.jar.");
        }
        return jar;
    }

    /** Copies a file to S3 unless an earlier run has done so, and returns its hash and its path there. */
    private Map.Entry<String, Path> upload(java.nio.file.Path local, Path folder, String extension) throws IOException {
        String sha256 = ShippedFile.of(local.toString()).sha256();
        Path copy = EmrBundle.fileOf(sha256, folder).suffix(extension);
        FileSystem system = FileSystems.of(copy, environment.configuration());
        if (!system.exists(copy) || system.getFileStatus(copy).getLen() != Files.size(local)) {
            try (OutputStream out = system.create(copy, true)) {
                Files.copy(local, out);
            }
        }
        return Map.entry(sha256, copy);
    }

    private EmrBundle bundle(
            PipelineText text,
            PipelineFile file,
            Validator validator,
            Map<String, String> parameters,
            RunOptions options,
            String resumed,
            Path folder)
            throws IOException {
        Map<String, String> files = new HashMap<>();
        for (LocalFiles.Named named : LocalFiles.in(file, validator, new Problems(text))) {
            Optional<java.nio.file.Path> stored = text.files().containsKey(named.name())
                    ? validator.datasets().storedFile(text.files().get(named.name()), named.name())
                    : Optional.empty();
            files.put(
                    named.name(),
                    upload(stored.orElse(java.nio.file.Path.of(named.path())), folder, "")
                            .getKey());
        }
        List<String> jars = new ArrayList<>();
        for (java.nio.file.Path jar : environment.libraryJars()) {
            jars.add(upload(jar, folder, ".jar").getKey());
        }
        Map<String, Map<String, Object>> connections = new HashMap<>();
        Map<String, SourceDefinition> datasets = new HashMap<>();
        for (PipelineFile.StageEntry entry :
                validator.expand(file, new Problems(text)).entries()) {
            Map<String, Object> properties = entry.properties().toValues(file.parametersOf(entry)::shown);
            String type = entry.type().text();
            if (properties.get("dataset") instanceof String dataset
                    && (type.equals("read-dataset") || type.equals("lookup"))) {
                SourceDefinition source = validator.datasets().find(dataset);
                datasets.put(dataset, source);
                addConnection(source.type(), source.properties(), validator, connections);
            }
            addConnection(type.equals("query") ? "read-table" : type, properties, validator, connections);
        }
        List<String> properties = new ArrayList<>();
        if (settings.cluster().isEmpty()) {
            // The cluster's disks disappear with it, and a later run may have to finish this run's commit, so the
            // scratch folder is on S3.
            properties.add(Resources.SCRATCH + "=" + new Path(settings.folder(), "scratch"));
        }
        properties.addAll(environment.givenProperties().stream()
                .filter(property -> !STAYS_HERE.matcher(property).matches())
                .toList());
        return new EmrBundle(
                text.name(),
                text.text(),
                files,
                parameters,
                options.timeIsGiven(),
                options.again(),
                options.dayBefore().map(LocalDate::toString).orElse(""),
                resumed,
                jars,
                properties,
                connections,
                datasets);
    }

    private static void addConnection(
            String type,
            Map<String, Object> properties,
            Validator validator,
            Map<String, Map<String, Object>> connections)
            throws IOException {
        if (properties.get("connection") instanceof String name
                && validator.plugins().find(type) instanceof Connects connects) {
            connections.put(
                    name,
                    validator
                            .datasets()
                            .connection(name, connects.connectionType().name()));
        }
    }
}
