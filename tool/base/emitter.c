#include "base/emitter.h"

#include "base/text.h"

static void emit_quoted(FILE *out, const char *value) {
    fputc('"', out);
    for (struct span rest = span_of(value); rest.length;) {
        unsigned c = 0xFFFD;
        size_t length = utf8_decode(rest, &c);
        if (c == '"' || c == '\\')
            fprintf(out, "\\%c", (char)c);
        else if (c < 0x20 || (c >= 0x7F && c <= 0xFFFF))
            fprintf(out, "\\u%04x", c);
        else
            fwrite(rest.data, 1, length, out);
        rest = span_slice(rest, length ? length : 1, SIZE_MAX);
    }
    fputc('"', out);
}

static void emit_key(struct emitter *json, const char *key) {
    if (json->depth)
        fprintf(json->out, "%s\n%*s", json->has_items ? "," : "", json->depth * 2, "");
    if (key) {
        emit_quoted(json->out, key);
        fputs(": ", json->out);
    }
    json->has_items = true;
}

static void emit_open(struct emitter *json, const char *key, char bracket) {
    emit_key(json, key);
    fputc(bracket, json->out);
    json->depth++;
    json->has_items = false;
}

static void emit_close(struct emitter *json, char bracket) {
    json->depth--;
    if (json->has_items)
        fprintf(json->out, "\n%*s", json->depth * 2, "");
    fprintf(json->out, "%c%s", bracket, json->depth ? "" : "\n");
    json->has_items = true;
}

void emit_object(struct emitter *json, const char *key) {
    emit_open(json, key, '{');
}

void emit_object_end(struct emitter *json) {
    emit_close(json, '}');
}

void emit_array(struct emitter *json, const char *key) {
    emit_open(json, key, '[');
}

void emit_array_end(struct emitter *json) {
    emit_close(json, ']');
}

void emit_string(struct emitter *json, const char *key, const char *value) {
    emit_key(json, key);
    if (value)
        emit_quoted(json->out, value);
    else
        fputs("null", json->out);
}

void emit_number(struct emitter *json, const char *key, uint64_t value) {
    emit_key(json, key);
    fprintf(json->out, "%llu", (unsigned long long)value);
}

void emit_boolean(struct emitter *json, const char *key, bool value) {
    emit_key(json, key);
    fputs(value ? "true" : "false", json->out);
}
