package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.etl.job.UnkeptMetrics;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.deploy.Bindings;
import dev.weir.service.request.Refusal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import picocli.CommandLine;

/** The {@code weir} command. */
public final class Main {
    static final int FAILED = 1;
    static final int WRONG = 2;

    private static final List<String> COMMANDS = List.of(
            "run",
            "validate",
            "explain",
            "preview",
            "test",
            "inspect",
            "query",
            "head",
            "table",
            "emr-step",
            "search",
            "metadata",
            "lineage",
            "plugins",
            "serve",
            "deploy",
            "apps",
            "instances",
            "start",
            "stop",
            "backfills",
            "schedule",
            "runs",
            "audit",
            "connections",
            "users",
            "namespaces",
            "plugin",
            "completion");

    private Main() {}

    public static void main(String[] arguments) {

        // UTF-8 whatever the locale, since cron's is often plain ASCII.
        Console console = new Console(
                new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                isTerminal());
        String home = Objects.requireNonNullElse(System.getenv("WEIR_HOME"), "");
        System.exit(run(
                List.of(arguments),
                console,
                home.isEmpty() ? Path.of(System.getProperty("user.home"), ".weir") : Path.of(home),
                UnkeptMetrics::install));
    }

    /**
     * Returns whether standard error is a terminal, as the launcher reports it. Without the launcher, Java can only tell whether standard
     * input and output both are.
     */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isTerminal() {
        String told = System.getProperty("weir.terminal");
        return told == null ? System.console() != null : Boolean.parseBoolean(told);
    }

    /**
     * Runs one command and gives its exit status.
     *
     * @param home where Weir keeps its own files
     */
    public static int run(List<String> arguments, Console console, Path home) {
        return run(arguments, console, home, () -> {});
    }

    /** @param setUp what has to be done for the whole process before Hadoop is used. Each thread that is about to use it calls this */
    private static int run(List<String> arguments, Console console, Path home, Runnable setUp) {
        Logs.silence();
        GenericOptions options = GenericOptions.takeFrom(arguments);
        try (Environment environment = new Environment(console, home.toAbsolutePath(), options)) {
            return run(options, environment, setUp);
        }
    }

    private static int run(GenericOptions options, Environment environment, Runnable setUp) {
        Console console = environment.console();
        String asked = options.rest().isEmpty() ? "" : options.rest().get(0);
        if (asked.equals("run") || asked.equals("query") || asked.equals("preview")) {
            WarmUp.start(environment, setUp);
        }
        CommandLine weir = new CommandLine(new Weir());
        // Reading a command's annotations takes time, so only the one that was asked for is read.
        (COMMANDS.contains(asked) && !asked.equals("completion") ? List.of(asked) : COMMANDS)
                .forEach(name -> weir.addSubcommand(command(name, environment)));
        setUp.run();
        return weir.setExpandAtFiles(false)
                .registerConverter(LocalDate.class, Main::day)
                .setOut(new PrintWriter(console.out(), true, UTF_8))
                .setErr(new PrintWriter(console.err(), true, UTF_8))
                .setExecutionExceptionHandler((fault, command, parsed) -> {
                    boolean wrong = fault instanceof UserException
                            || fault instanceof NoSuchEntityException
                            || fault instanceof Refusal
                            || fault instanceof Bindings.UnboundException
                            || fault instanceof RejectedExecutionException;
                    console.message(
                            wrong
                                    ? String.valueOf(fault.getMessage())
                                    : "weir: "
                                            + (fault instanceof IOException
                                                            && !(fault instanceof java.nio.file.FileSystemException)
                                                    ? fault.getMessage()
                                                    : fault));
                    return wrong ? WRONG : FAILED;
                })
                .execute(options.rest().toArray(String[]::new));
    }

    private static LocalDate day(String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeParseException e) {
            throw new CommandLine.TypeConversionException("\"" + text + "\" is not a day. Write it as 2027-01-31.");
        }
    }

    private static Object command(String name, Environment environment) {
        return switch (name) {
            case "run" -> new RunCommand(environment);
            case "validate" -> new ValidateCommand(environment);
            case "explain" -> new ExplainCommand(environment);
            case "preview" -> new PreviewCommand(environment);
            case "test" -> new TestCommand(environment);
            case "inspect" -> new InspectCommand(environment);
            case "query" -> new QueryCommand(environment);
            case "head" -> new HeadCommand(environment);
            case "table" -> new TableCommand(environment);
            case "emr-step" -> new EmrStepCommand(environment);
            case "search" -> new SearchCommand(environment);
            case "metadata" -> new MetadataCommand(environment);
            case "lineage" -> new LineageCommand(environment);
            case "serve" -> new ServeCommand(environment);
            case "deploy" -> new DeployCommand(environment);
            case "apps" -> new AppsCommand(environment);
            case "instances" -> new InstancesCommand(environment);
            case "start" -> new StartCommand(environment);
            case "stop" -> new StopCommand(environment);
            case "backfills" -> new BackfillsCommand(environment);
            case "schedule" -> new ScheduleCommand(environment);
            case "runs" -> new RunsCommand(environment);
            case "audit" -> new AuditCommand(environment);
            case "connections" -> new ConnectionsCommand(environment);
            case "users" -> new UsersCommand(environment);
            case "namespaces" -> new NamespacesCommand(environment);
            case "plugin" -> new PluginCommand(environment);
            case "completion" -> new CompletionCommand(environment);
            default -> new PluginsCommand(environment);
        };
    }

    @CommandLine.Command(
            name = "weir",
            description = "Runs ETL pipelines on Hadoop MapReduce.",
            footer = {"", "Hadoop's -D KEY=VALUE, -conf FILE and -libjars JARS work before or after the command."},
            mixinStandardHelpOptions = true,
            scope = CommandLine.ScopeType.INHERIT,
            versionProvider = Weir.class)
    static final class Weir implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "weir " + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(unreleased)")
            };
        }
    }
}
