package dev.weir.service.notify;

import dev.weir.etl.file.Recipient;
import dev.weir.service.access.Connections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Knows the mail server and the connections that notices go out by. */
public record Notifier(Configuration configuration, Connections connections) {
    public Notices to(List<Recipient> recipients) {
        return new Notices(recipients, new Mailer(configuration), new KafkaNotices(connections));
    }
}
