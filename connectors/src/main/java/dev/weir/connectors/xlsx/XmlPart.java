package dev.weir.connectors.xlsx;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import dev.weir.api.UserException;
import dev.weir.connectors.input.ZipEntryLocation;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.hadoop.conf.Configuration;

/** One of the XML files in a workbook, read from start to end. Elements go by their local names, since writers differ in their prefixes. */
final class XmlPart implements Closeable {
    private static final XMLInputFactory FACTORY = factory();

    /** The longest cell text that is accepted. Excel's own limit is 32,767 characters, each of which may be escaped as seven. */
    private static final int LONGEST_TEXT = 1 << 20;

    private final ZipEntryLocation entry;
    private final InputStream in;
    private final XMLStreamReader xml;
    private int depth;

    XmlPart(ZipEntryLocation entry, Configuration configuration) throws IOException {
        this.entry = entry;
        this.in = entry.open(configuration);
        try {
            this.xml = FACTORY.createXMLStreamReader(in);
        } catch (XMLStreamException e) {
            in.close();
            throw malformed(e);
        }
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = new WstxInputFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty("com.ctc.wstx.lazyParsing", false);
        factory.setProperty(WstxInputProperties.P_MAX_TEXT_LENGTH, 1 << 20);
        return factory;
    }

    /** How many elements are open. */
    int depth() {
        return depth;
    }

    /** Moves to the next element inside the element that is open at depth {@code parent}. Returns false once that element has ended. */
    boolean nextWithin(int parent) throws IOException {
        while (depth >= parent) {
            int event = next();
            if (event == XMLStreamReader.START_ELEMENT || event == XMLStreamReader.END_DOCUMENT) {
                return event == XMLStreamReader.START_ELEMENT;
            }
        }
        return false;
    }

    /** Moves to the next element of this name, wherever it is. */
    boolean find(String name) throws IOException {
        while (nextWithin(0)) {
            if (name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    private int next() throws IOException {
        try {
            int event = xml.hasNext() ? xml.next() : XMLStreamReader.END_DOCUMENT;
            depth += event == XMLStreamReader.START_ELEMENT ? 1 : event == XMLStreamReader.END_ELEMENT ? -1 : 0;
            return event;
        } catch (XMLStreamException e) {
            if (e.getCause() instanceof IOException fault && !(fault instanceof java.io.CharConversionException)) {
                throw fault;
            }
            throw malformed(e);
        }
    }

    String name() {
        return xml.getLocalName();
    }

    /** An attribute of the current element, or empty text. */
    String attribute(String name) {
        for (int i = xml.getAttributeCount() - 1; i >= 0; i--) {
            if (xml.getAttributeLocalName(i).equals(name)) {
                return xml.getAttributeValue(i);
            }
        }
        return "";
    }

    /** Reads the current element to its end, and adds its text. */
    void addText(StringBuilder text) throws IOException {
        for (int own = depth; depth >= own; ) {
            int event = next();
            if (event == XMLStreamReader.CHARACTERS
                    || event == XMLStreamReader.CDATA
                    || event == XMLStreamReader.SPACE) {
                text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
            }
            if (text.length() > LONGEST_TEXT) {
                throw damaged("a cell is longer than any workbook allows");
            }
        }
    }

    /** Reads an element of rich text to its end, and gives its words without their formatting and their phonetic guides. */
    String richText() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int own = depth; nextWithin(own); ) {
            if (name().equals("t")) {
                addText(text);
            } else if (name().equals("rPh")) {
                addText(new StringBuilder());
            }
        }
        return Escapes.remove(text.toString());
    }

    UserException damaged(String reason) {
        return new UserException("cannot read " + entry.archive().shown() + ", whose part " + entry.name()
                + " is damaged: " + reason + ".");
    }

    private UserException malformed(XMLStreamException fault) {
        return damaged(String.valueOf(fault.getMessage()).lines().findFirst().orElse(""));
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
