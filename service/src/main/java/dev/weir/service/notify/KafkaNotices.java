package dev.weir.service.notify;

import dev.weir.connectors.kafka.Brokers;
import dev.weir.etl.file.Recipient;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Connections;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Sends notices to Kafka. The app's name is the message key, so the notices of each app stay in order. */
public record KafkaNotices(Connections connections) {
    void send(Recipient.Topic to, EntityId app, Map<String, Object> json) throws IOException {
        String value = JsonWriter.toText(JavaValues.fromJava(json)).toString();
        if (to.servers().isPresent()) {
            new Brokers(new Brokers.Named(to.servers().get(), Optional.empty(), Optional.empty(), Map.of()))
                    .send(to.topic(), app.name(), value);
            return;
        }
        connections.use(app.namespace(), to.connection().orElseThrow(), Brokers.CONNECTION, (named, configuration) -> {
            new Brokers(named).send(to.topic(), app.name(), value);
            return "";
        });
    }
}
