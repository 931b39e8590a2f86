package dev.weir.cli;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The report of golden cases that CI systems read. */
final class JunitReport {
    /** @param failure empty if the case passed */
    record Outcome(String name, Duration took, String failure) {}

    private JunitReport() {}

    static void write(Path file, String pipeline, List<Outcome> outcomes) throws IOException {
        Files.createDirectories(file.toAbsolutePath().getParent());
        try (Writer out = Files.newBufferedWriter(file)) {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", legal(pipeline));
            xml.writeAttribute("tests", Integer.toString(outcomes.size()));
            xml.writeAttribute(
                    "failures",
                    Long.toString(outcomes.stream()
                            .filter(outcome -> !outcome.failure().isEmpty())
                            .count()));
            for (Outcome outcome : outcomes) {
                xml.writeStartElement("testcase");
                xml.writeAttribute("classname", legal(pipeline));
                xml.writeAttribute("name", legal(outcome.name()));
                xml.writeAttribute(
                        "time", BigDecimal.valueOf(outcome.took().toMillis(), 3).toPlainString());
                if (!outcome.failure().isEmpty()) {
                    xml.writeStartElement("failure");
                    xml.writeAttribute(
                            "message",
                            legal(outcome.failure().lines().findFirst().orElse("")));
                    xml.writeCharacters(legal(outcome.failure()));
                    xml.writeEndElement();
                }
                xml.writeEndElement();
            }
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IOException("Cannot write " + file, e);
        }
    }

    /** Replaces the characters that XML cannot hold, even when they are escaped. */
    private static String legal(String text) {
        return Console.printable(text).replaceAll("[\\x{FFFE}\\x{FFFF}\\p{Cs}]", "\uFFFD");
    }
}
