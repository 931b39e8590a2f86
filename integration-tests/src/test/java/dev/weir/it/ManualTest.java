package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows the tutorial and each recipe of the cookbook. A block after "Save it as `NAME`:" is a file, a block of
 * {@code sh} is commands, and a block with no language is part of what those commands have printed.
 */
class ManualTest {
    private static final Pattern BLOCK =
            Pattern.compile("(?s)(?:as `(?<file>[^`]+)`:\n\n)?```(?<language>\\w*)\n(?<text>.*?)```");

    /** The commands run in this process, so the relative paths of the pages have to be made absolute. */
    private static final Pattern RELATIVE =
            Pattern.compile("(?<![\\w/{.-])((data|out)/|\\w+\\.yaml)|(?<=out: |-p )(out|data)\\b(?![/=])");

    private static final Pattern ARGUMENT = Pattern.compile("\"([^\"]*)\"|\\S+");

    static Stream<Named<String>> pages() throws IOException {
        return Stream.concat(
                Stream.of(Named.of("the tutorial", Files.readString(Jars.ROOT.resolve("docs/tutorial.md")))),
                Stream.of(Files.readString(Jars.ROOT.resolve("docs/cookbook.md"))
                                .split("\n## "))
                        .skip(1)
                        .map(recipe -> Named.of(recipe.lines().findFirst().orElseThrow(), recipe)));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void theCommandsPrintWhatThePageSays(String page, @TempDir Path folder) throws IOException {
        Workspace workspace = Commands.workspace(folder);
        StringBuilder printed = new StringBuilder();
        int checks = 0;
        for (Matcher block = BLOCK.matcher(page); block.find(); ) {
            String text =
                    RELATIVE.matcher(block.group("text")).replaceAll(path -> workspace.path("") + "/" + path.group());
            if (block.group("file") != null) {
                workspace.write(block.group("file"), text);
            } else if (block.group("language").equals("sh")) {
                printed.setLength(0);
                for (String command : text.lines().toList()) {
                    printed.append(run(command, workspace));
                }
            } else if (block.group("language").isEmpty()) {
                assertThat(printed).contains(text);
                checks++;
            }
        }
        assertThat(checks).isPositive();
    }

    /** Gives what a command prints. */
    private static String run(String command, Workspace workspace) throws IOException {
        if (!command.startsWith("weir ")) {
            Process shell = new ProcessBuilder("sh", "-c", command)
                    .redirectErrorStream(true)
                    .start();
            String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
            assertThat(shell.onExit().join().exitValue()).as(output).isZero();
            return output;
        }
        Workspace.Result result = workspace.weir(ARGUMENT.matcher(command)
                .results()
                .skip(1)
                .map(argument -> Objects.requireNonNullElse(argument.group(1), argument.group()))
                .toArray(String[]::new));
        assertThat(result.status()).as("%s: %s", command, result.err()).isZero();
        return result.out();
    }
}
