# Corrections for a small shop: an order takes stock, and goes from pending to paid to shipped.
version(1)

drop("route * /api/*: exists")  # The shop has only the routes that were recorded.
drop("route POST /api/*: guard/*")  # The handlers below say when a write fails.
drop("table /api/orders: formula/total")  # An order keeps its total when the price changes.

def error(status, text):
    return answer(status, {"error": text})

def only(body, *names):
    return {name: body[name] for name in names if name in (body or {})}

def list_products(call):  # q searches the name alone.
    page, size = int(call.query.get("page", 1)), int(call.query.get("per_page", 5))
    every = call.learned(query = dict(only(call.query, "category", "sort"), per_page = 1000)).body["data"]
    found = [product for product in every if call.query.get("q", "").lower() in product["name"].lower()]
    return answer(200, {"data": found[(page - 1) * size:page * size], "total": len(found), "page": page}, {"X-Total-Count": len(found)})

def create_product(call):
    sent = {"stock": 0} | only(call.body, "name", "sku", "category", "price", "stock")
    if not sent.get("name"):
        return error(422, "name is required")
    if (sent.get("price") or 0) <= 0:
        return error(422, "price must be positive")
    if table("products").rows(sku = sent.get("sku")):
        return error(409, "sku taken")
    return call.learned(body = sent)

def create_customer(call):
    sent = only(call.body, "name", "email")
    if not sent.get("email"):
        return error(422, "email is required")
    if table("customers").rows(email = sent["email"].lower()):
        return error(409, "email taken")
    return call.learned(body = dict(sent, email = sent["email"].lower()))

def place_order(call):
    sent = only(call.body, "customer_id", "product_id", "quantity")
    product = table("products").get(sent.get("product_id"))
    if not table("customers").get(sent.get("customer_id")):
        return error(422, "unknown customer")
    if not product:
        return error(422, "unknown product")
    if product["stock"] < sent["quantity"]:
        return error(409, "out of stock")
    made = call.learned(body = sent)
    made.body = table("orders").update(made.body, {"total": product["price"] * sent["quantity"]})
    table("products").update(product, {"stock": product["stock"] - sent["quantity"]})
    return made

def move(before, after):
    def handler(call):
        order = table("orders").get(call.args[0])
        if not order:
            return error(404, "order %s not found" % call.args[0])
        if order["status"] != before:
            return error(409, "order is " + order["status"])
        product = table("products").get(order["product_id"])
        moved = table("orders").update(order, {"status": after})
        table("products").update(product, {"stock": product["stock"] + (order["quantity"] if after == "cancelled" else 0)})
        return answer(200, moved)
    return handler

for route, handler in {
    "GET /api/products": list_products,
    "POST /api/products": create_product,
    "PATCH /api/products/{id}": lambda call: call.learned(body = only(call.body, "name", "category", "price", "stock")),
    "POST /api/customers": create_customer,
    "POST /api/orders": place_order,
    "POST /api/orders/{id}/pay": move("pending", "paid"),
    "POST /api/orders/{id}/ship": move("paid", "shipped"),
    "POST /api/orders/{id}/cancel": move("pending", "cancelled"),
}.items():
    wrap(route, handler, grade = "confirmed")

tool("POST /api/orders", title = "Place an order", description = "Places an order, and takes its quantity from the product's stock.")
