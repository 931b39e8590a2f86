package dev.weir.models.fit;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Writes XML, one element to a line. The JDK's own writer leaves tabs and line breaks in an attribute as they are, and a
 * parser would then read them as spaces.
 */
final class XmlWriter {
    private final Writer out;
    private final Deque<String> open = new ArrayDeque<>();

    XmlWriter(Writer out) throws IOException {
        this.out = out;
        out.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    }

    /**
     * @param attributes each attribute's name, followed by its value
     */
    void start(String name, Object... attributes) throws IOException {
        tag(name, attributes);
        out.write(">\n");
        open.push(name);
    }

    void end() throws IOException {
        String name = open.pop();
        out.write(" ".repeat(open.size()) + "</" + name + ">\n");
    }

    void empty(String name, Object... attributes) throws IOException {
        tag(name, attributes);
        out.write("/>\n");
    }

    void withText(String name, String text, Object... attributes) throws IOException {
        tag(name, attributes);
        out.write(">" + escape(text) + "</" + name + ">\n");
    }

    private void tag(String name, Object[] attributes) throws IOException {
        out.write(" ".repeat(open.size()) + "<" + name);
        for (int i = 0; i < attributes.length; i += 2) {
            out.write(" " + attributes[i] + "=\"" + escape(attributes[i + 1].toString()) + "\"");
        }
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '&' -> escaped.append("&amp;");
                case '<' -> escaped.append("&lt;");
                case '>' -> escaped.append("&gt;");
                case '"' -> escaped.append("&quot;");
                case '\t', '\n', '\r' -> escaped.append("&#").append((int) c).append(';');
                default -> escaped.append(c);
            }
        }
        return escaped.toString();
    }
}
