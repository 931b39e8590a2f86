package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Programs;
import dev.weir.server.Server;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Runs the Playwright tests of {@code studio/browser} against {@code weir.jar}. */
class StudioTest {
    @Test
    void theStudioWorksInChromium() throws Exception {
        Programs.require(
                "Node.js 20.19 or later",
                Server.class.getResource("/dev/weir/studio/index.html") != null && Programs.isOnPath("npm"));
        Programs.require("Chromium", Programs.isOnPath("chromium"));
        Path log = Jars.BUILD.resolve("studio.log");
        ProcessBuilder npm = new ProcessBuilder("npm", "run", "--silent", "browser")
                .directory(Jars.ROOT.resolve("studio").toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        npm.environment().put("WEIR_COMMAND", String.join("\n", Jars.launcher()));
        Kafka kafka = Kafka.shared();
        String topic = kafka.topic(1);
        kafka.send(topic, 0, "a", "b", "a");
        npm.environment().put("WEIR_TOPIC", "servers: '" + kafka.servers + "', topic: " + topic);
        assertThat(npm.start().waitFor())
                .as(() -> Assertions.contentOf(log.toFile()))
                .isZero();
    }
}
