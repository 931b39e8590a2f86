package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.schedule.Schedule;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "schedule", description = "Says when a server runs a deployed pipeline, or an instance of one.")
final class ScheduleCommand extends ServiceCommand {
    /** The arguments that name the app, or the instance, whose schedule is meant. */
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Subject {
        @Parameters(index = "0", paramLabel = "APP")
        private String app;

        @Parameters(index = "1", arity = "0..1", paramLabel = "INSTANCE")
        private String instance = "";
    }

    ScheduleCommand(Environment environment) {
        super(environment);
    }

    private static String describe(JsonNode schedule) {
        TextTable table = new TextTable(2);
        schedule.properties().stream()
                .filter(each -> !each.getKey().equals("warnings"))
                .forEach(each -> table.row(each.getKey(), TextTable.oneLine(cell(each.getValue()))));
        return table.toString();
    }

    @Command(name = "set", description = "Sets a schedule, by one of --cron, --every, --dataset and --files.")
    void set(
            @Mixin Subject subject,
            @Option(
                            names = "--cron",
                            paramLabel = "EXPRESSION",
                            defaultValue = "",
                            description = "Minute, hour, day, month and weekday, as in '0 3 * * *'.")
                    String cron,
            @Option(
                            names = "--zone",
                            paramLabel = "ZONE",
                            defaultValue = "",
                            description = "Its time zone; by default the pipeline's.")
                    String zone,
            @Option(
                            names = "--every",
                            paramLabel = "TIME",
                            defaultValue = "",
                            description = "An interval, such as 15m.")
                    String every,
            @Option(
                            names = "--dataset",
                            paramLabel = "NAME",
                            description = "Runs when another app has written this dataset.")
                    @Nullable
                    List<String> datasets,
            @Option(
                            names = "--all",
                            description =
                                    "Waits until each of the datasets has been written for one logical time, and runs for that time.")
                    boolean all,
            @Option(
                            names = "--files",
                            paramLabel = "PATH",
                            defaultValue = "",
                            description =
                                    "Runs when files arrive there. With --cron or --every, each tick waits for them.")
                    String files,
            @Option(
                            names = "--catch-up",
                            description = "Runs each missed tick, one after another, and not only the last.")
                    boolean catchUp,
            @Option(
                            names = "--deadline",
                            paramLabel = "TIME",
                            defaultValue = "",
                            description =
                                    "A time of day such as 06:00, or a cron expression. A run that has not come or not ended by then is a notice.")
                    String deadline,
            @Option(
                            names = {"-p", "--param"},
                            paramLabel = "NAME=VALUE",
                            description = "Sets a parameter.")
                    @Nullable
                    Map<String, String> params)
            throws IOException {
        Schedule schedule = new Schedule(
                cron,
                zone,
                every,
                Objects.requireNonNullElse(datasets, List.of()),
                all,
                files,
                catchUp,
                deadline,
                Objects.requireNonNullElse(params, Map.of()));
        show(
                service().schedules().set(caller(), app(subject.app), subject.instance, schedule),
                ScheduleCommand::describe);
    }

    @Command(name = "show", description = "Shows a schedule, and when it is next due.")
    void print(@Mixin Subject subject) throws IOException {
        show(service().schedules().get(caller(), app(subject.app), subject.instance), ScheduleCommand::describe);
    }

    @Command(name = "delete", description = "Removes a schedule, and cancels its run if that is waiting.")
    void delete(
            @Mixin Subject subject,
            @Option(names = "--stop", description = "Stops its run if that is running, too.") boolean stop)
            throws IOException {
        show(
                ServiceJson.briefs(service().schedules().delete(caller(), app(subject.app), subject.instance, stop)),
                RunsCommand::stopped);
    }
}
