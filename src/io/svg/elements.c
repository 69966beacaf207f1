#include "io/svg/elements.h"

#include <stdlib.h>

#include "platform/memory.h"

static const char *copy_text(char **room, const char *text) {
    size_t size = strlen(text) + 1;
    *room += size;
    return memcpy(*room - size, text, size);
}

/* One allocation holds the list of attributes and all texts. */
bool tm_svg_open(svg_elements *all, const xml_element *element) {
    size_t count = 0, size = strlen(element->name) + 1;
    for (; element->kind != XML_UNKNOWN && element->attributes[count]; count++)
        size += strlen(element->attributes[count]) + 1;
    if (!RESERVE(all->allocator, all->items, all->capacity, all->count + 1))
        return false;
    const char **attributes =
        tm_allocate(all->allocator, (count + 1) * sizeof *attributes + size, 1);
    if (!attributes)
        return false;
    char *room = (char *)(attributes + count + 1);
    for (size_t i = 0; i <= count; i++)
        attributes[i] = i < count ? copy_text(&room, element->attributes[i]) : NULL;
    svg_element *kept = &all->items[all->open[element->depth] = all->count++];
    *kept = (svg_element){.xml = *element, .size = size};
    kept->xml.name = copy_text(&room, element->name);
    kept->xml.attributes = attributes;
    kept->id = tm_xml_attribute(&kept->xml, "id");
    all->size += size;
    return true;
}

void tm_svg_close(svg_elements *all, const xml_element *element) {
    all->items[all->open[element->depth]].end = all->count;
}

static int by_id(const void *first, const void *second) {
    const svg_element *a = *(svg_element *const *)first, *b = *(svg_element *const *)second;
    int order = strcmp(a->id, b->id);
    return order ? order : (a > b) - (a < b);
}

bool tm_svg_index(svg_elements *all) {
    if (!(all->by_id = tm_allocate(all->allocator, all->count, sizeof(svg_element *))))
        return false;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].id)
            all->by_id[all->id_count++] = &all->items[i];
    qsort((void *)all->by_id, all->id_count, sizeof(svg_element *), by_id);
    return true;
}

svg_element *tm_svg_find(const svg_elements *all, const char *id) {
    size_t low = 0;
    for (size_t high = all->id_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(all->by_id[middle]->id, id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < all->id_count && strcmp(all->by_id[low]->id, id) == 0 ? all->by_id[low] : NULL;
}

void tm_svg_free(svg_elements *all) {
    for (size_t i = 0; i < all->count; i++)
        tm_release(all->allocator, (void *)all->items[i].xml.attributes);
    tm_release(all->allocator, all->items);
    tm_release(all->allocator, (void *)all->by_id);
}
