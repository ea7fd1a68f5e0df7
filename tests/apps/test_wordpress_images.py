"""Pictures uploaded to a real WordPress, which makes their sizes and writes their markup."""

from tests.support.runs import path_of

UPLOAD = """
    require_once ABSPATH . 'wp-admin/includes/image.php';
    $file = wp_upload_dir('2020/01')['path'] . "/$name.jpg";
    imagejpeg(imagecreatetruecolor($width, $width / 2), $file);
    $id = wp_insert_attachment(['post_mime_type' => 'image/jpeg', 'post_title' => $name], $file);
    wp_update_attachment_metadata($id, wp_generate_attachment_metadata($id, $file));
    return $id;
"""


def image_block(wordpress, id, size):
    """What the editor saves. WordPress adds srcset, sizes and loading as it serves the post."""
    url = wordpress.php("return wp_get_attachment_image_url($id, $size);", id=id, size=size)
    return (
        f'<!-- wp:image {{"id":{id},"sizeSlug":"{size}"}} --><figure class="wp-block-image size-{size}">'
        f'<img src="{url}" alt="" class="wp-image-{id}"/></figure><!-- /wp:image -->'
    )


def test_posts_list_their_pictures(wordpress, crawl):
    wordpress.clear()
    sizes = {"garden": 1400, "cup": 200, "cover": 900}
    garden, cup, cover = (wordpress.php(UPLOAD, name=name, width=width) for name, width in sizes.items())
    wordpress.publish(
        "Harvest", image_block(wordpress, garden, "large") + image_block(wordpress, cup, "full") * 2
    )
    featured = wordpress.publish("Featured", "<p>Only a featured image.</p>")
    wordpress.php("set_post_thumbnail($post, $picture);", post=featured, picture=cover)
    wordpress.publish("Words", '<p>No picture.<img src="https://pixel.wp.com/g.gif?blog=1"></p>')
    assert wordpress.get("/harvest/").count(b"garden-") > 2  # several sizes in its srcset

    result = crawl(wordpress.url, images=True, deny="/wp-(admin|login)")
    folder = wordpress.url + "wp-content/uploads/2020/01/"
    pictures = {
        path_of(entry.findtext("{*}loc")): [
            loc.text.removeprefix(folder) for loc in entry.iterfind("{*}image/{*}loc")
        ]
        for entry in result.entries
    }
    assert pictures["/harvest/"] == ["garden-1024x512.jpg", "garden.jpg", "cup.jpg"]
    assert pictures["/featured/"] == ["cover.jpg"]
    assert pictures["/words/"] == []
    for name in {name for names in pictures.values() for name in names}:
        assert wordpress.get(path_of(folder) + name).startswith(b"\xff\xd8")
