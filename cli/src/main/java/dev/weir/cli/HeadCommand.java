package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.etl.validate.Datasets;
import dev.weir.preview.inspect.Inspection;
import dev.weir.preview.sample.Sample;
import dev.weir.preview.sample.Sampler;
import dev.weir.values.convert.Values;
import java.io.File;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine;

@SuppressWarnings("NullAway.Init") // picocli sets the name.
@CommandLine.Command(name = "head", description = "Shows the first records of a file, a table or a dataset.")
final class HeadCommand implements Callable<Integer> {

    private final Environment environment;

    @CommandLine.Parameters(
            paramLabel = "PATH_OR_DATASET",
            description = "A file, a folder, a glob or a dataset's name.")
    private String name;

    @CommandLine.Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "How many records. 10 by default.")
    private int limit = 10;

    @CommandLine.Option(
            names = "--with",
            paramLabel = "PROPERTY=VALUE",
            description = "Sets a property of read-file or read-table, such as format or metastore.")
    private Map<String, String> with = new LinkedHashMap<>();

    @CommandLine.Option(
            names = "--json",
            description = "Prints each record as one JSON object, with no value cut short.")
    private boolean json;

    HeadCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        if (limit < 1 || limit > Sampler.MAX_LIMIT) {
            throw new UserException("-n needs a number from 1 to " + Sampler.MAX_LIMIT + ".");
        }
        Datasets datasets = environment.datasets();
        boolean isDataset = isDataset(datasets);
        TableNames tables = new TableNames(
                environment, Optional.ofNullable(with.get("metastore")), Optional.ofNullable(with.get("connection")));
        Optional<Map<String, String>> ofTable = isDataset ? Optional.empty() : tables.readerOf(name, true);
        if (ofTable.isEmpty() && !new File(name).exists()) {
            ofTable = tables.readerOf(name, false);
        }
        Map<String, String> properties =
                new LinkedHashMap<>(ofTable.orElse(Map.of(isDataset ? "dataset" : "path", name)));
        properties.putAll(with);
        Sample sample = Inspection.deploy(
                        "weir head",
                        ofTable.isPresent() ? "read-table" : isDataset ? "read-dataset" : "read-file",
                        properties,
                        environment.plugins(),
                        datasets,
                        environment.configuration())
                .sample(new AtomicBoolean(), limit)
                .samples()
                .values()
                .iterator()
                .next();
        Console console = environment.console();
        if (json) {
            sample.events()
                    .forEach(event -> console.out()
                            .println(Environment.printsToTerminal() ? Console.printable(event.toString()) : event));
        } else {
            RecordTable table = new RecordTable(sample.schema());
            sample.events().forEach(event -> table.add(event.toMap()));
            console.result(table.toString());
        }
        for (Sample.Entry entry : sample.entries()) {
            if (entry instanceof Sample.Rejected rejected) {
                console.message(
                        "A record cannot be read: " + rejected.message() + "\n  " + Values.describe(rejected.raw()));
            }
        }
        return 0;
    }

    /**
     * Returns whether the name is a dataset's. A local file of the same name wins. A name that is neither is taken for whichever it looks
     * like, so that the error message fits.
     */
    private boolean isDataset(Datasets datasets) throws IOException {
        if (new File(name).exists() || name.contains("://")) {
            return false;
        }
        try {
            datasets.find(name);
            return true;
        } catch (UserException e) {
            return !name.matches(".*[./*].*");
        }
    }
}
